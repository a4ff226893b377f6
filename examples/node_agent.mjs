// An agent in another language, behind a URL. It needs Node 20 and no packages.
//   node examples/node_agent.mjs
//   simenv run --agent http://127.0.0.1:8000
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const { OPENAI_BASE_URL = "https://api.openai.com/v1", OPENAI_API_KEY, MODEL = "gpt-4.1-mini", PORT = 8000 } = process.env;

const post = (url, headers, body) =>
  fetch(url, { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body });

async function reply(turn) {
  const messages = [{ role: "system", content: `${turn.policy}\nIt is now ${turn.now}.` }, ...turn.messages];
  while (true) {
    const request = JSON.stringify({ model: MODEL, messages, tools: turn.tools });
    const response = await post(`${OPENAI_BASE_URL}/chat/completions`, { Authorization: `Bearer ${OPENAI_API_KEY}` }, request);
    if (!response.ok) throw new Error(`the model answered ${response.status}`);
    const { message } = (await response.json()).choices[0];
    if (!message.tool_calls?.length) return { content: message.content };
    messages.push(message);
    for (const { id, function: call } of message.tool_calls) {
      const content = await post(`${turn.base_url}/tools/${call.name}`, turn.headers, call.arguments)
        .then((answer) => answer.text())
        .catch((error) => `The request failed, and may or may not have taken effect: ${error.message}`);
      messages.push({ role: "tool", tool_call_id: id, content });
    }
  }
}

const server = createServer(async (request, response) => {
  try {
    const body = JSON.stringify(await reply(await json(request)));
    response.writeHead(200, { "Content-Type": "application/json" }).end(body);
  } catch (error) {
    response.writeHead(502).end(error.message);
  }
});
server.listen(PORT, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
