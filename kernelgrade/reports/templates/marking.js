// The marker's page. Each change goes straight into the browser's storage, and Save makes the CSV from that.
"use strict";

const COMMENT_KEYS = "qwertyuiop";
const UNMARKED = { points: null, ticks: [], comments: [] };
const $ = (id) => document.getElementById(id);
const { marker, fields } = $("data").dataset;

const answers = [...$("data").children].flatMap((node) => {
  const lines = node.querySelector(".scheme").content.querySelectorAll("[data-points]");
  const question = { node, name: node.dataset.name, max: Number(node.dataset.max) };
  question.lines = [...lines].map((line) => Number(line.dataset.points));
  return [...node.querySelectorAll(".answer")].map((template, index, all) => {
    const row = JSON.parse(template.dataset.row);
    const key = ["mark", question.name, question.max, row[0], template.dataset.tag].join("/");
    return { question, template, row, key, tag: template.dataset.tag, place: `${index + 1} of ${all.length}` };
  });
});

// ---- What is kept ----

const memory = new Map(); // stands in for the storage, where the browser gives none
const stored = (key) => `kernelcourse/${marker}/${key}`;

function read(key, otherwise) {
  try {
    return memory.get(key) ?? JSON.parse(localStorage.getItem(stored(key))) ?? otherwise;
  } catch {
    return otherwise;
  }
}

function write(key, value) {
  try {
    localStorage.setItem(stored(key), JSON.stringify(value));
    memory.delete(key);
  } catch {
    memory.set(key, value);
    $("warning").hidden = false;
  }
}

const markOf = (answer) => read(answer.key, UNMARKED);
const isMarked = (answer) => markOf(answer).points !== null;
const commentsOf = (question) => read(`comments/${question.name}`, []);
const toggled = (list, item) => (list.includes(item) ? list.filter((it) => it !== item) : [...list, item]);

// ---- Marking ----

let at = 0;
let shown = null;
let editing = null; // the reusable comment that is being reworded
const steps = [];

function change(values) {
  const answer = answers[at];
  steps.push({ at, mark: markOf(answer) });
  write(answer.key, { ...markOf(answer), ...values });
  write("unsaved", true);
}

function tick(ticks) {
  const points = ticks.reduce((sum, line) => sum + (answers[at].question.lines[line] ?? 0), 0);
  change({ ticks, points: Number(points.toFixed(4)) });
}

function give(points) {
  const { lines, max } = answers[at].question;
  change({ points, ticks: points === max ? [...lines.keys()] : [] });
}

function move(to) {
  finishComment();
  at = Math.min(Math.max(to, 0), answers.length - 1);
}

function nextUnmarked() {
  const order = answers.map((_, step) => (at + 1 + step) % answers.length);
  move(order.find((index) => !isMarked(answers[index])) ?? at);
}

function next() {
  const { question } = answers[at];
  const { points, comments } = markOf(answers[at]);
  if (at + 1 < answers.length) move(at + 1);
  else nextUnmarked();
  return `The last got ${points} of ${question.max}${comments.length ? ", with a comment" : ""}.`;
}

function sameAsLast() {
  const { question } = answers[at];
  const earlier = [at - 1, ...steps.map((step) => step.at)].filter((index) => index >= 0 && index !== at);
  const last = answers[earlier.findLast((index) => isMarked(answers[index]))];
  if (last?.question !== question) return "Mark an answer to this question first.";
  change(markOf(last));
  return next();
}

function undo() {
  if (!steps.length) return "There is nothing to undo.";
  const step = steps.pop();
  at = step.at;
  write(answers[at].key, step.mark);
  write("unsaved", true);
}

function finishComment() {
  const text = $("comment").value.trim();
  const { question } = answers[at];
  const reworded = (list) => [...new Set(list.map((it) => (it === editing ? text : it)).filter(Boolean))];
  if (editing !== null) {
    write(`comments/${question.name}`, reworded(commentsOf(question)));
    for (const answer of answers.filter((it) => it.question === question)) {
      const mark = markOf(answer);
      if (mark.comments.includes(editing)) write(answer.key, { ...mark, comments: reworded(mark.comments) });
    }
    steps.length = 0; // an undo would bring the old wording back
    write("unsaved", true);
  } else if (text) {
    write(`comments/${question.name}`, [...new Set([...commentsOf(question), text])]);
    change({ comments: [...new Set([...markOf(answers[at]).comments, text])] });
  }
  editing = null;
  $("comment").value = "";
}

function finishPoints() {
  const text = $("points").value.trim().replace(",", ".");
  const { max } = answers[at].question;
  if (text === String(markOf(answers[at]).points ?? "")) return;
  if (!/^(\d+\.?\d*|\.\d+|)$/.test(text) || Number(text) > max) return `Give a number from 0 to ${max}.`;
  give(text === "" ? null : Number(text));
}

function csv() {
  const header = JSON.parse(fields);
  const rows = answers.map((answer) => {
    const { points, comments } = markOf(answer);
    const comment = comments.join("\n\n").replace(/^[=+@-]/, "'$&"); // or a spreadsheet would run it
    return header.map((field, column) => ({ points: points ?? "", comment })[field] ?? answer.row[column]);
  });
  const quoted = (cell) => `"${String(cell).replaceAll('"', '""')}"`;
  return "\ufeff" + [header, ...rows].map((row) => row.map(quoted).join(",") + "\r\n").join("");
}

function save() {
  $("reading").focus(); // this finishes whatever is being typed
  const href = URL.createObjectURL(new Blob([csv()], { type: "text/csv" }));
  element("a", { href, download: `${marker}.csv` }).click();
  write("unsaved", false);
  return `Saved as ${marker}.csv, with your downloads. Send that file back.`;
}

// Each action may return something to tell the marker.
const ACTIONS = {
  a: () => (give(answers[at].question.max), next()),
  0: () => (give(0), next()),
  s: sameAsLast,
  Enter: () => (isMarked(answers[at]) ? next() : "This has no mark yet. Press 0 for none, or → to skip it."),
  ArrowRight: () => move(at + 1),
  ArrowLeft: () => move(at - 1),
  n: nextUnmarked,
  z: undo,
  x: () => change(UNMARKED),
  c: () => $("comment").focus(),
  m: () => $("points").focus(),
  v: () => void $("question").querySelector("details").toggleAttribute("open"),
};

function actionOf(key) {
  const { question } = answers[at];
  const mark = markOf(answers[at]);
  const comment = key.length === 1 && commentsOf(question)[COMMENT_KEYS.indexOf(key)];
  const digit = /^[1-9]$/.test(key) ? Number(key) : Infinity;
  if (comment) return () => change({ comments: toggled(mark.comments, comment) });
  if (digit <= question.lines.length) return () => tick(toggled(mark.ticks, digit - 1));
  if (!question.lines.length && digit <= question.max) return () => give(digit);
  return ACTIONS[key];
}

// ---- Drawing ----

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function commentButtons(text, index) {
  const { comments } = markOf(answers[at]);
  const key = COMMENT_KEYS[index] ? [element("kbd", {}, COMMENT_KEYS[index])] : [];
  const use = element("button", { className: "choice" }, ...key, text);
  use.setAttribute("aria-pressed", comments.includes(text));
  use.onclick = () => act(() => change({ comments: toggled(markOf(answers[at]).comments, text) }));
  const edit = element("button", { className: "edit" }, "edit");
  edit.onclick = () => {
    finishComment();
    editing = $("comment").value = text;
    $("comment").focus();
    draw("This rewords the comment wherever you have used it. Empty it to delete it.");
  };
  return element("div", { className: "reusable" }, use, edit);
}

function shade(answer) {
  const { points } = markOf(answer);
  return points === null ? "" : points === 0 ? "none" : points < answer.question.max ? "part" : "marked";
}

function draw(message) {
  const answer = answers[at];
  const { question } = answer;
  const mark = markOf(answer);
  const fill = (id, template) => $(id).replaceChildren(template.content.cloneNode(true));
  if (shown?.question !== question) {
    for (const id of ["question", "scheme"]) fill(id, question.node.querySelector(`.${id}`));
  }
  if (shown !== answer) {
    fill("answer", answer.template);
    for (const link of $("answer").querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
    $("reading").scrollTop = 0;
  }
  const isNewQuestion = shown && shown.question !== question;
  shown = answer;

  const left = answers.filter((it) => !isMarked(it)).length;
  const unsaved = read("unsaved", false);
  const twin = answers[at - 1]?.tag === answer.tag ? ", word for word the one before" : "";
  $("place").textContent = `Answer ${answer.place}${twin}`;
  $("progress").textContent = `${answers.length - left} of ${answers.length} marked`;
  $("save").setAttribute("aria-pressed", !left && unsaved);
  $("points").value = mark.points ?? "";
  $("max").textContent = question.max;
  $("scheme").querySelectorAll(".choice").forEach((it, line) => it.setAttribute("aria-pressed", mark.ticks.includes(line)));
  $("comments").replaceChildren(...commentsOf(question).map(commentButtons));
  [...$("strip").children].forEach((it, i) => (it.className = `${shade(answers[i])} ${i === at ? "here" : ""}`));
  const done = !left && unsaved ? "All are marked. Press Ctrl S to save the CSV." : "";
  $("status").textContent = [message, isNewQuestion && "This is another question.", done].filter(Boolean).join(" ");
  if (document.activeElement === $("points")) $("points").select();
}

const act = (action) => draw(action());

// ---- Keys and clicks ----

function onKey(event) {
  // The digits' place on the keyboard counts, since some layouts need Shift for them.
  const key = /^Digit\d$/.test(event.code) ? event.code.at(-1) : event.key.replace(/^.$/, (it) => it.toLowerCase());
  let action;
  if (event.ctrlKey || event.metaKey || event.altKey) {
    action = key === "s" && !event.altKey && save;
  } else if (event.target.matches("input, textarea")) {
    const isDone = key === "Escape" || (key === "Enter" && !event.shiftKey && !event.isComposing);
    action = isDone && (() => finishTyping(event.target, key));
  } else if (!(key === "Enter" && event.target.matches("button, summary, a"))) {
    action = (!event.repeat || key.startsWith("Arrow")) && actionOf(key);
  }
  if (action) {
    event.preventDefault();
    act(action);
  }
}

function finishTyping(box, key) {
  const goesOn = box === $("points") && key === "Enter";
  const problem = box === $("points") ? finishPoints() : finishComment();
  if (problem && goesOn) return problem;
  $("reading").focus();
  return goesOn && isMarked(answers[at]) ? next() : problem;
}

function onClick(event) {
  const key = event.target.closest("[data-key]")?.dataset.key;
  if (key) act(actionOf(key));
  // After a click, Enter must go on to the next answer, and not press the same button again.
  if (event.detail && !document.activeElement.matches("input, textarea")) $("reading").focus();
}

function start() {
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  addEventListener("storage", () => draw()); // the page is open in another tab too
  addEventListener("pagehide", finishComment);
  addEventListener("beforeunload", (event) => memory.size && read("unsaved") && event.preventDefault());
  // A press on a comment must not take the focus: that would redraw it from under the pointer.
  $("comments").onmousedown = (event) => event.preventDefault();
  $("points").onchange = () => act(finishPoints);
  $("comment").onblur = () => document.hasFocus() && act(finishComment);
  $("save").onclick = () => act(save);
  $("strip").append(...answers.map((_, index) => element("i", { onclick: () => act(() => move(index)) })));

  write("unsaved", read("unsaved", false)); // shows at once whether the browser keeps anything
  at = Math.max(0, answers.findIndex((answer) => !isMarked(answer)));
  draw();
  $("reading").focus();
}

// If a local file asks for its storage too soon, Chromium may hand it an empty one that keeps nothing.
// Any answer from the browser shows that the page is known to it. One that has no such call does not wait.
(async () => indexedDB.databases())().catch(() => {}).then(start);
