// Reading what archive.py wrote. Only the index is read at the start; a chunk is unpacked when its trial is opened.

async function unpack(node) {
  const bytes = Uint8Array.from(atob(node.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

/** The scenarios, the worst first. Each has the index entries of its trials, and of the baseline's examples. */
async function readIndex() {
  const { scenarios, kinds } = JSON.parse(await unpack(document.getElementById("catalogue")));
  for (const scenario of scenarios) Object.assign(scenario, { trial: [], baseline: [] });
  for (const chunk of document.querySelectorAll("[data-chunk]")) {
    chunk.dataset.index.split(" ").forEach((text, line) => {
      const [place, number, kind] = text.split(",").map(Number);
      const [scenario, facets] = [scenarios[place], kinds[kind]];
      const [outcome] = valuesOf(facets, "outcome");
      scenario[chunk.dataset.chunk].push({ scenario, number, facets, outcome, chunk, line });
    });
  }
  for (const scenario of scenarios) scenario.trial.sort((a, b) => a.number - b.number);
  const share = (scenario, count) => scenario[count] / (scenario.planned || 1);
  return scenarios.sort((a, b) => share(b, "failed") - share(a, "failed") || share(a, "passed") - share(b, "passed"));
}

function valuesOf(facets, name) {
  return facets.filter((facet) => facet[0] === name).map((facet) => facet[1]);
}

async function readTrial({ chunk, line }) {
  const isRounded = (value) => Number.isInteger(value) && !Number.isSafeInteger(value); // a long id, shown as written
  const record = (await unpack(chunk)).split("\n")[line];
  return JSON.parse(record, (_, value, parsed) => (isRounded(value) ? (parsed?.source ?? value) : value));
}
