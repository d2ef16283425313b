// Every string here may be hostile, so it reaches the page only as a text node.
const { complete, inputs, pictures } = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 200;
const PLACES_NAMED = 20;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const byId = (id) => document.getElementById(id);
let verdict = "";
let matching = [];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function findingView([finding, ...copies]) {
  const [before, passage, after] = finding.text;
  const view = element("div", "finding",
    element("p", "", element("span", `badge ${finding.severity}`, finding.severity), element("bdi", "", finding.place),
      finding.hidden && element("span", "tag", finding.hidden)),
    element("blockquote", "", before, element("mark", "", passage), after),
    !`${before}${passage}${after}`.replace(/\s/g, "").includes(finding.excerpt.replace(/\s|…/g, "")) &&
      element("p", "", "It reads: ", element("mark", "", finding.excerpt)),
    element("p", "", `${finding.rule}: ${finding.why}`));
  if (copies.length) {
    const places = copies.slice(0, PLACES_NAMED).map((copy) => element("div", "", copy.place));
    view.append(element("div", "faint copies", `The same in ${counted(copies.length, "more place")}:`, ...places));
  }
  if (finding.picture !== null) {
    const picture = element("img", "");
    picture.alt = "The page or frame, with the finding written on it";
    picture.src = `data:image/jpeg;base64,${pictures[finding.picture]}`;
    view.append(picture);
  }
  view.append(element("p", "faint", "False alarm? ", element("code", "", `foreread baseline add ${finding.fingerprint}`)));
  return view;
}

function findingViews(findings) {
  const equals = new Map();
  for (const finding of findings) {
    const key = `${finding.rule} ${finding.severity} ${finding.fingerprint}`;
    (equals.get(key) ?? equals.set(key, []).get(key)).push(finding);
  }
  return [...equals.values()].map(findingView);
}

function bodyView(input) {
  const body = element("div", "body");
  for (const [name, value] of Object.entries(input.labels)) body.append(element("p", "faint", `${name}: ${value}`));
  body.append(element("p", "faint", input.source));
  for (const view of findingViews(input.findings)) body.append(view);
  if (input.gaps.length) body.append(element("h3", "", "Not read"));
  for (const gap of input.gaps) body.append(element("p", "", element("bdi", "", gap.place), `: ${gap.detail}`));
  body.append(element("h3", "", "Parts"));
  for (const { depth, name, type, mark } of input.parts) {
    body.append(element("div", "tree", depth ? `${"  ".repeat(depth - 1)}└ ` : "", element("bdi", "", name),
      element("span", "faint", `  ${type}`), mark && element("span", `tag ${mark === "finding" ? "threat" : "incomplete"}`, mark)));
  }
  if (input.partCount > input.parts.length) body.append(element("p", "faint", `and ${input.partCount - input.parts.length} more`));
  return body;
}

function gistOf({ findings: [worst], gaps: [gap] }) {
  return worst && (worst.threat || !gap) ? `${worst.severity}: ${worst.excerpt}` : gap?.detail;
}

// Each piece is isolated, so that one in a right-to-left script can't reorder the others.
function line(className, ...pieces) {
  const shown = pieces.filter(Boolean).flatMap((piece) => ["  ·  ", element("bdi", "", piece)]).slice(1);
  return shown.length && element("span", className, ...shown);
}

function folded(className, verdict, lines, makeBody) {
  const view = element("details", className, element("summary", "", element("span", `badge ${verdict}`, verdict), ...lines));
  view.addEventListener("toggle", () => view.append(makeBody()), { once: true });
  return view;
}

function inputView(input) {
  const { subject, from, date } = input.labels;
  const names = [subject, from, date, input.source].filter(Boolean);
  return folded("input", input.verdict, [line("title", names[0]), line("faint", ...names.slice(1)), line("faint", gistOf(input))],
    () => bodyView(input));
}

function groupView({ name, members }) {
  const isEqual = byId("group").value === "equal";
  if (!name || (isEqual && members.length === 1)) return inputView(members[0]);
  const worst = members.reduce((a, b) => (worstFirst(a, b) <= 0 ? a : b));
  const senders = distinct(members.map(senderOf).filter(Boolean));
  const from = senders.length > 1 ? counted(senders.length, "sender") : senders[0];
  const title = line("title", counted(members.length, "input"), isEqual ? gistOf(worst) : name);
  const subjects = distinct(members.map((member) => member.labels.subject ?? member.source)).slice(0, 5);
  return folded("group", worst.verdict, [title, line("faint", from !== name && from, ...subjects)], () => {
    const shared = isEqual ? findingViews(worst.findings.filter((finding) => finding.threat)) : [];
    const [list, more] = [element("div", "members"), element("button", "", "Show more")];
    showInPages(list, more, members, inputView);
    return element("div", "body", ...shared, list, more);
  });
}

function showInPages(list, more, items, viewOf) {
  more.onclick = () => {
    list.append(...items.slice(list.childElementCount, list.childElementCount + PAGE_SIZE).map(viewOf));
    more.hidden = list.childElementCount >= items.length;
  };
  list.replaceChildren();
  more.onclick();
}

function exportMatching() {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([csvOf(matching)], { type: "text/csv" }));
  link.download = "foreread.csv";
  link.click();
}

function searchText(input) {
  input.searchText ??= [input.source, ...Object.values(input.labels), ...input.parts.map((part) => part.name),
    ...input.findings.map((finding) => `${finding.excerpt} ${finding.fingerprint}`)].join("\n").toLowerCase();
  return input.searchText;
}

function applyFilters() {
  const [words, rule, reason] = [byId("search").value.toLowerCase(), byId("rule").value, byId("reason").value];
  const hiddenOnly = byId("hidden-only").checked;
  matching = sorted(inputs.filter((input) => (!verdict || input.verdict === verdict)
    && (!rule || input.findings.some((finding) => finding.rule === rule))
    && (!reason || input.gaps.some((gap) => gap.reason === reason))
    && (!hiddenOnly || input.findings.some((finding) => finding.hidden))
    && (!words || searchText(input).includes(words))), byId("sort").value);
  for (const button of byId("totals").children) button.setAttribute("aria-pressed", button.value === verdict);
  byId("count").textContent = `${matching.length.toLocaleString("en")} of ${inputs.length.toLocaleString("en")} inputs`;
  showInPages(byId("inputs"), byId("more"), grouped(matching, byId("group").value), groupView);
}

function fillChoices(id, valuesOf) {
  const counts = new Map();
  for (const input of inputs) for (const value of valuesOf(input)) counts.set(value, (counts.get(value) ?? 0) + 1);
  for (const [value, count] of [...counts].sort((a, b) => b[1] - a[1])) byId(id).append(new Option(`${value} (${count})`, value));
}

for (const value of ["", ...VERDICTS]) {
  const count = inputs.filter((input) => !value || input.verdict === value).length;
  const button = element("button", value, element("b", "", count.toLocaleString("en")), value || "all inputs");
  button.value = value;
  button.addEventListener("click", () => { verdict = value; applyFilters(); });
  byId("totals").append(button);
}
fillChoices("rule", rulesOf);
fillChoices("reason", reasonsOf);
byId("filters").addEventListener("input", applyFilters);
byId("arrangement").addEventListener("input", applyFilters);
byId("export").addEventListener("click", exportMatching);
byId("unfinished").hidden = complete;
applyFilters();
if (inputs.length === 1) byId("inputs").firstChild.open = true;
