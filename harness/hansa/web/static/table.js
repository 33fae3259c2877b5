// A table's page. It holds no rule: the server sends the positions, the choices and the words.
import { Choices } from "./table-choices.js";
import { Positions } from "./table-frames.js";
import { Link } from "./table-link.js";
import { Zoom } from "./zoom.js";

const SMALLEST_HOUSE = 14; // pixels; a tap on a smaller board zooms in first

const byId = (id) => document.getElementById(id);
const root = byId("table");
const pane = root.querySelector(".hv-board");
const hintLayer = root.querySelector(".ht-hint");
const zoom = new Zoom(pane, byId("zoom"));
let state = null;
let isSending = false;

const positions = new Positions(root, (frame) => {
  zoom.follow();
  show(positions.isBehind ? frame.caption : null);
});
const link = new Link({
  shown: () => positions.received,
  onTrouble: (message) => remark(message, "bad"),
  onState(next, isNew) {
    state = next;
    if (!isNew) return void (positions.isBehind || say(next.prompt));
    remark(null);
    hintLayer.replaceChildren();
    positions.add(next.frames);
    if (positions.isBehind) show(byId("prompt").textContent);
  },
});
const choices = new Choices(root, {
  onChoose: ({ action }) => send("act", { action }),
  onRefuse: async (target) => {
    const answer = await send("why-not", { target, shape: choices.shape });
    if (answer) remark(answer.reason, "bad");
  },
});

async function send(path, fields) {
  if (isSending) return null;
  isSending = true;
  root.setAttribute("aria-busy", true);
  positions.settle();
  try {
    return await link.send(path, fields);
  } catch (error) {
    remark(error.message, "bad");
    return null;
  } finally {
    isSending = false;
    root.removeAttribute("aria-busy");
  }
}

function say(words) {
  if (byId("prompt").textContent !== words) byId("prompt").textContent = words;
}

function remark(words, tone = "") {
  Object.assign(byId("remark"), { textContent: words ?? "", className: tone });
  if (words) byId("remark").scrollIntoView({ block: "nearest" });
}

/** With a `caption`, the rivals' turns are still being shown. */
function show(caption) {
  const now = caption === null ? state : {};
  say(caption ?? state.prompt);
  choices.offer(now.choices, now.seat);
  byId("skip").hidden = caption === null;
  byId("hint").hidden = byId("take-back").hidden = !now.choices;
  byId("take-back").disabled = !now.can_take_back;
  byId("ending").hidden = !now.over;
  Object.assign(byId("forfeits"), { hidden: !state.forfeits.length, textContent: state.forfeits.join(" ") });
  root.dataset.shown = positions.shown;
  guide.show(now.lessons);
  showLog(); // after the lesson, which takes some of its room
  zoom.reveal(pane.querySelectorAll("[data-legal]"));
}

function showLog() {
  const log = byId("log");
  const wanted = new Map(state.log.filter(({ at }) => at <= positions.shown).map((line) => [`${line.at}`, line]));
  for (const item of [...log.children]) {
    if (wanted.get(item.dataset.at)?.text === item.textContent) wanted.delete(item.dataset.at);
    else item.remove();
  }
  for (const { at, seat, text } of wanted.values()) {
    const item = Object.assign(document.createElement("li"), { textContent: text });
    Object.assign(item.dataset, { at, seat: seat + 1 });
    log.insertBefore(item, [...log.children].find((other) => other.dataset.at > at) ?? null);
  }
  log.scrollTop = log.scrollHeight;
}

// Each lesson is shown until it is dismissed or no longer applies, and then never again.
const guide = {
  key: `hansa-guide:${root.dataset.key}`,
  memory: { isOn: root.dataset.guided === "1", learned: [] },
  current: null,
  lessons: [],

  show(lessons = []) {
    this.lessons = lessons;
    if (this.current && !lessons.some(({ title }) => title === this.current.title)) this.learn();
    const { isOn, learned } = this.memory;
    const next = isOn && lessons.find(({ title }) => !learned.includes(title));
    if (this.current && next?.title !== this.current.title && isOn) this.learn();
    this.current = next || null;
    byId("guide").setAttribute("aria-pressed", isOn);
    byId("lesson").hidden = !next;
    const [heading, text] = byId("lesson").children;
    if (next && heading.textContent !== next.title) [heading.textContent, text.textContent] = [next.title, next.text];
  },
  learn() {
    this.remember({ learned: [...this.memory.learned, this.current.title] });
    this.current = null;
  },
  remember(changes) {
    Object.assign(this.memory, changes);
    try {
      localStorage.setItem(this.key, JSON.stringify(this.memory));
    } catch {} // a browser may forbid storage
  },
  recall() {
    try {
      Object.assign(this.memory, JSON.parse(localStorage.getItem(this.key)));
    } catch {}
  },
};

async function hint() {
  remark("Thinking…");
  const asked = link.version;
  const answer = await send("hint");
  if (!answer || asked !== link.version) return;
  hintLayer.innerHTML = answer.shapes;
  zoom.reveal([...hintLayer.querySelectorAll(".hs-number")].slice(0, 1));
  remark(`${answer.by}:`, "hint");
  for (const [index, step] of answer.steps.entries()) {
    byId("remark").append(" ", Object.assign(document.createElement("b"), { textContent: index + 1 }), `\u00a0${step}`);
  }
}

const commands = {
  zoom: () => zoom.toggle(),
  skip: () => positions.skip(),
  hint,
  "take-back": () => send("take-back"),
  guide() {
    guide.remember({ isOn: !guide.memory.isOn, learned: [] });
    guide.current = null;
    guide.show(guide.lessons);
  },
};
for (const [id, command] of Object.entries(commands)) {
  byId(id).addEventListener("click", (event) => event.detail > 1 && id === "take-back" ? null : command());
}
byId("lesson").lastElementChild.addEventListener("click", () => {
  guide.learn();
  guide.show(guide.lessons);
});

const ifOffered = (id) => () => byId(id).hidden || byId(id).click();
const ifDeciding = (act) => () => byId("hint").hidden || act();
const KEYS = {
  z: ifOffered("zoom"),
  s: ifOffered("skip"),
  h: ifOffered("hint"),
  u: ifOffered("take-back"),
  t: () => choices.hold("trader"),
  m: () => choices.hold("merchant"),
  i: ifDeciding(() => choices.press("income")),
  e: ifDeciding(() => choices.press("finish")),
};
document.addEventListener("keydown", ({ key, repeat, altKey, ctrlKey, metaKey }) => {
  if (!(repeat || altKey || ctrlKey || metaKey)) KEYS[key.toLowerCase()]?.();
});

// These run before the board's own handlers.
let pressedAt = null;
pane.addEventListener("pointerdown", ({ clientX, clientY }) => {
  pressedAt = [clientX, clientY];
}, true);
pane.addEventListener("dblclick", (event) => event.stopPropagation(), true);
pane.addEventListener("click", (event) => {
  const house = pane.querySelector('[data-target^="house"]').getBoundingClientRect();
  const wasDragged = pressedAt && Math.hypot(event.clientX - pressedAt[0], event.clientY - pressedAt[1]) > 8;
  const isTooSmall = event.pointerType === "touch" && house.width < SMALLEST_HOUSE;
  pressedAt = null;
  if (isTooSmall) zoom.toggle(event);
  else if (positions.isBehind && !wasDragged) positions.skip();
  else if (!wasDragged) return;
  event.stopPropagation();
}, true);

guide.recall();
link.follow();
