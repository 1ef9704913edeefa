"""The exports of literature searches: reading, merging, linking and writing them."""
