// marks-NAME.csv, as marks.py reads it.

/** Marked as text if a spreadsheet would take it for a formula, as tables.as_text does. */
const asText = (text) => (/^[-=+@]/.test(text) ? `'${text}` : text);
const quoted = (cell) => (/[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

/** The ticks, and under "" any points beyond them. A row that does not add up has been edited. */
function addingUp({ criteria, points }) {
  const beyond = rounded(points - sum(Object.values(criteria)));
  return beyond ? { ...criteria, "": beyond } : criteria;
}

function csvLine(row) {
  const cells = {
    ...row,
    points: String(row.points ?? ""),
    reason: asText(row.reason),
    criteria: row.criteria ? JSON.stringify(addingUp(row)) : "",
    overrules: row.overrules.join(" "),
  };
  return PAGE.columns.map((column) => quoted(cells[column])).join(",");
}

/** Download all of this marker's rows. Returns the file's name. */
function saveFile() {
  const lines = [PAGE.columns.join(","), ...[...ownRows().values()].map(csvLine)];
  const file = new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" });
  const name = `marks-${marker}.csv`;
  element("a", { href: URL.createObjectURL(file), download: name }).click();
  keep(ownKey("saved"), now());
  return name;
}
