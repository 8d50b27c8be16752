// Turns each <div class=viewer> into a game to step through. Users' text only ever becomes text
// nodes.
//
// `boards` has an entry for each game that brings a drawing: {sides, colours, draw}. The first two
// give each side's name and colour. draw(pen, now, last, first) draws `now.position`, in which
// `now.side` is to move, and returns its width and height. `last`, unless this is the start, is the
// position before, with the `move` that the drawing should mark. `first` is the start. A game with
// dice adds roll(frame), which gives those to be played in a position as text, or "".

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(child => child));
  return node;
}
const element = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function penFor(svg, colours) {
  const add = (...parts) => svg.appendChild(shape(...parts));
  const mark = "#0b8f6a";
  return {
    colours, mark, ink: "#1f2933", muted: "#616e7c",
    rect: (x, y, width, height, fill, more) => add("rect", {x, y, width, height, fill, ...more}),
    disc: (cx, cy, r, fill, more) =>
      add("circle", {cx, cy, r, fill, stroke: "#0008", "stroke-width": r / 16, ...more}),
    ring: (cx, cy, r, more) =>
      add("circle", {cx, cy, r, fill: "none", stroke: mark, "stroke-width": 4, class: "last", ...more}),
    path: (d, stroke, width, more) => add("path", {
      d, stroke, "stroke-width": width, fill: "none", "stroke-linecap": "round",
      "stroke-linejoin": "round", ...more}),
    text: (x, y, size, fill, words) =>
      add("text", {x, y: y + 0.35 * size, "font-size": size, fill}, String(words)),
  };
}

function drawing(board, now, last, first) {
  if (!board) return element("pre", {}, now.picture);
  const svg = shape("svg", {role: "img", "aria-label": now.position});
  const [width, height] = board.draw(penFor(svg, board.colours), now, last, first);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  return svg;
}

const marks = {doubtful: " ?!", error: " ?", blunder: " ??"};

function notesOf(frame) {
  return [frame.score !== undefined && `score ${frame.score > 0 ? "+" : ""}${frame.score}`,
          frame.depth && `depth ${frame.depth}`, frame.time].filter(note => note).join(", ");
}

function moveOf(board, frame) {
  const roll = board?.roll?.(frame);
  return roll ? `${roll}: ${frame.move}` : frame.move;
}

function statusOf(game, board, at) {
  const last = game.frames[at - 1];
  const notes = last && notesOf(last);
  return [
    element("p", {}, last ? `${at}. ${game.names[last.side]}: ${moveOf(board, last)}`
                          : game.opening ? `The opening was given: ${game.opening}` : "The start.",
            notes && element("span", {class: "aside"}, ` (${notes})`)),
    last?.verdict && element("p", {class: last.verdict},
      `${last.verdict}: ${last.best} is better by ${last.cost.toFixed(3)} points`),
    at === game.frames.length - 1 && element("p", {class: "result"}, game.result),
  ].filter(line => line);
}

function button(attributes, action, ...children) {
  const made = element("button", {type: "button", ...attributes}, ...children);
  made.addEventListener("click", action);
  return made;
}

// The address holds each game's move, so that a reload or a link comes back to it.
const places = /^#move=(\d+(?:,\d+)*)$/.exec(location.hash)?.[1].split(",").map(Number) ?? [];
let saving;

function remember(number, at) {
  if ((places[number] ??= 0) === at) return;
  places[number] = at;
  clearTimeout(saving); // browsers limit how often an address may change
  saving = setTimeout(() => history.replaceState(null, "", `#move=${places}`), 100);
}

// Returns what each key does.
function build(root, number) {
  const game = JSON.parse(root.querySelector("script").textContent);
  const {frames} = game, end = frames.length - 1, board = boards[game.board];
  let at = 0;
  const nextMistake = () => frames.findIndex((frame, i) => i >= at && frame.verdict) + 1 || at;
  const steps = [
    ["Start", "Home", () => 0, "M1 1h2v10H1zM11 1v10L3 6z"],
    ["Back", "ArrowLeft", () => Math.max(at - 1, 0), "M9 1v10L2 6z"],
    ["Forward", "ArrowRight", () => Math.min(at + 1, end), "M3 1v10l7-5z"],
    ["End", "End", () => end, "M9 1h2v10H9zM1 1v10l8-5z"],
    ...game.judge ? [["Next mistake", "m", nextMistake]] : [],
  ].map(([name, key, target, icon]) => ({key, target, node: button(
    {"aria-label": name, title: `${name} (${key})`}, () => show(target()),
    icon ? shape("svg", {viewBox: "0 0 12 12"}, shape("path", {d: icon})) : name)}));
  const disc = side => board && element("i", {style: `background: ${board.colours[side]}`});
  const sides = game.names.map((name, side) => element("span", {}, disc(side),
    `${board?.sides?.[side] ?? `Player ${side + 1}`}: ${name}`));
  const rows = frames.slice(0, end).map((frame, i) => button(
    {class: `side${frame.side}`}, () => pick(i + 1), element("span", {}, `${i + 1}.`),
    element("b", {class: frame.verdict ?? ""}, disc(frame.side), moveOf(board, frame),
            marks[frame.verdict]),
    element("span", {}, notesOf(frame))));
  const picture = element("div", {class: "board"});
  const slider = element("input", {type: "range", min: 0, max: end, "aria-label": "Move"});
  const status = element("div", {class: "status", "aria-live": "polite"});
  const list = element("div", {class: "moves"}, ...rows);
  const position = element("code", {});

  function show(index) {
    at = slider.value = index;
    picture.replaceChildren(drawing(board, frames[at], frames[at - 1], frames[0]));
    status.replaceChildren(...statusOf(game, board, at));
    position.textContent = frames[at].position;
    sides.forEach((side, i) => side.classList.toggle("due", at < end && i === frames[at].side));
    steps.forEach(step => step.node.setAttribute("aria-disabled", step.target() === at));
    rows.forEach((row, i) => row.setAttribute("aria-current", i === at - 1));
    list.scrollTop = (rows[at - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
    remember(number, at);
  }

  // On a narrow screen the list is under the board.
  function pick(index) {
    show(index);
    picture.scrollIntoView({block: "nearest"});
  }

  slider.addEventListener("input", () => show(Number(slider.value)));
  root.append(
    element("div", {}, element("div", {class: "sides"}, ...sides), picture,
            element("div", {class: "steps"}, ...steps.map(step => step.node)), slider),
    element("div", {}, status, list, element("p", {class: "aside"}, "Position: ", position),
            element("p", {class: "aside"}, game.result),
            game.judge && element("p", {class: "aside"}, game.judge),
            ...Object.entries(game.details ?? {}).map(([name, lines]) =>
              lines && element("div", {}, name, element("pre", {class: "lines"}, lines)))));
  show(Math.min(places[number] ?? 0, end));
  return steps;
}

const viewers = [...document.querySelectorAll(".viewer")].map(
  (root, number) => ({root, steps: build(root, number)}));

// The keys go to the game that has the focus, if it is on the screen, or else to the one most in view.
function claim({root}) {
  const {top, bottom} = root.getBoundingClientRect();
  const seen = Math.min(bottom, innerHeight) - Math.max(top, 0);
  return seen > 0 && root.contains(document.activeElement) ? Infinity : seen;
}

document.addEventListener("keydown", event => {
  const viewer = viewers.reduce((one, other) => claim(other) > claim(one) ? other : one);
  const step = viewer.steps.find(({key}) => key === event.key);
  if (!step || claim(viewer) <= 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  step.node.click();
});
