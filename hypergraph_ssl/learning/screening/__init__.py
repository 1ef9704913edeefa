"""Screening for one rare class: ranking its likeliest members, and estimating how many are left."""
