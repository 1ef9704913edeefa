// Draws the figures, and ties the search, legend and buttons to the map.
// Users' text enters the page only as textContent.

const MAX_LISTED = 50;
const ZOOM_STEP = 1.6;
const ZOOM_ON_MATCH = 6;
const MATCH_PIXELS = 130; // over the root of the number of matches, so that a few stand out
const MAX_DOT_PIXELS = 11;
const CAPTION_PIXELS = { perCharacter: 7.5, height: 17 };

const byId = (id) => document.getElementById(id);

for (const [id, plot] of Object.entries(JSON.parse(byId("plots").textContent))) {
  await Bokeh.embed.embed_item(plot, id);
}
const model = (name) => Bokeh.documents.map((each) => each.get_model_by_name(name)).find(Boolean);
const [map, dots, backdrop, ring, captions] = ["map", "dots", "backdrop", "ring", "captions"].map(model);
const nodes = model("nodes").data;
const everyRow = [...nodes.title.keys()];

// Zooming

const span = (range) => range.end - range.start;
const middle = (range) => (range.start + range.end) / 2;
const whole = {
  x: middle(map.x_range),
  y: middle(map.y_range),
  width: span(map.x_range),
  height: span(map.y_range),
  dotPixels: dots.glyph.size.value,
};
const zoom = () => whole.width / span(map.x_range);

function lookAt(x, y, factor) {
  const [right, up] = [whole.width / factor / 2, whole.height / factor / 2];
  map.x_range.setv({ start: x - right, end: x + right });
  map.y_range.setv({ start: y - up, end: y + up });
}

function zoomBy(factor) {
  lookAt(middle(map.x_range), middle(map.y_range), zoom() * factor);
}

function sizeDots() {
  const count = dots.view.filter.indices?.length ?? everyRow.length;
  const forFew = MATCH_PIXELS / Math.sqrt(count);
  const zoomed = whole.dotPixels * Math.sqrt(Math.max(zoom(), 1));
  const pixels = Math.round(2 * Math.min(Math.max(zoomed, forFew), MAX_DOT_PIXELS)) / 2;
  if (pixels !== dots.glyph.size.value) dots.glyph.size = { value: pixels };
}

// A caption gives way to that of a larger group, until the zoom makes room for both.
function thinCaptions() {
  const { x, y, text } = captions.data_source.data;
  const scale = byId("map").clientWidth / span(map.x_range);
  const overlap = (a, b) =>
    scale * Math.abs(x[a] - x[b]) < (CAPTION_PIXELS.perCharacter * (text[a].length + text[b].length)) / 2 &&
    scale * Math.abs(y[a] - y[b]) < CAPTION_PIXELS.height;
  const shown = [];
  for (const row of text.keys()) {
    if (!shown.some((other) => overlap(row, other))) shown.push(row);
  }
  captions.view.filter.indices = shown;
}

// Searching

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let searchTexts = null; // built on first use, so that the page opens sooner
let chosenColor = null;

function matchingRows(words) {
  const rows = everyRow.filter((row) => chosenColor === null || nodes.color[row] === chosenColor);
  if (!words.length) return rows;
  searchTexts ??= everyRow.map((row) => fold(`${nodes.title[row]} ${nodes.byline[row]}`));
  return rows.filter((row) => words.every((word) => searchTexts[row].includes(word)));
}

function matchButton(row) {
  const button = document.createElement("button");
  const detail = document.createElement("small");
  detail.className = "one-line";
  detail.textContent = [nodes.verdict[row], nodes.byline[row]].filter(Boolean).join(" · ");
  button.append(nodes.title[row], detail);
  button.onclick = () => {
    ring.data_source.data = { x: [nodes.x[row]], y: [nodes.y[row]] };
    lookAt(nodes.x[row], nodes.y[row], Math.max(zoom(), ZOOM_ON_MATCH));
  };
  return button;
}

function showMatches() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || chosenColor !== null;
  const rows = matchingRows(words);
  dots.view.filter.indices = isFiltered ? rows : null;
  backdrop.visible = isFiltered;
  captions.visible = !isFiltered;
  ring.data_source.data = { x: [], y: [] };
  sizeDots();

  // The shortest titles are the closest matches: a search for the id 12 lists 12 before 120.
  const listed = words.length ? [...rows].sort((a, b) => nodes.title[a].length - nodes.title[b].length) : [];
  byId("matches").replaceChildren(...listed.slice(0, MAX_LISTED).map(matchButton));
  const count = `${rows.length.toLocaleString("en")} ${rows.length === 1 ? "match" : "matches"}`;
  const cut = rows.length > MAX_LISTED ? `, ${MAX_LISTED} listed` : "";
  byId("found").textContent = words.length ? count + cut : "";
  for (const button of byId("legend").children) {
    button.setAttribute("aria-pressed", Number(button.dataset.code) === chosenColor);
  }
}

byId("search").oninput = showMatches;
for (const button of byId("legend").children) {
  button.onclick = () => {
    const code = Number(button.dataset.code);
    chosenColor = code === chosenColor ? null : code;
    showMatches();
  };
}
map.x_range.change.connect(sizeDots);
map.x_range.change.connect(thinCaptions);
new ResizeObserver(thinCaptions).observe(byId("map"));
byId("zoom-in").onclick = () => zoomBy(ZOOM_STEP);
byId("zoom-out").onclick = () => zoomBy(1 / ZOOM_STEP);
byId("reset").onclick = () => {
  byId("search").value = "";
  chosenColor = null;
  showMatches();
  lookAt(whole.x, whole.y, 1);
};
document.body.dataset.ready = "";
