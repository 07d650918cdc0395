// The look of the PDF. pdf.py sets `house-colour` before this, and calls these functions after it.

#let accent = rgb(if house-colour == none { "#14496b" } else { house-colour })
#let ink = rgb("#1d2733")
#let muted = rgb("#566472")
#let rule = rgb("#d5dce3")
#let tint = accent.lighten(92%)

#let joined(..parts) = parts.pos().map(part => [#part]).sum(default: [])
#let long-word(word) = joined(..word.clusters().intersperse(box()))
#let code(body) = box(text(font: "DejaVu Sans Mono", size: 0.76em, body))
#let small-print(body) = text(size: 0.85em, fill: muted, weight: "regular", body)

#let report(title, authors, width, height, body) = {
  set document(title: title, author: authors, date: none)
  set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 10.5pt, fill: ink, lang: "en")
  set text(ligatures: false, hyphenate: false)
  set par(leading: 0.6em, spacing: 0.95em)
  set page(
    width: width,
    height: height,
    margin: (x: (width - 6.7in) / 2, top: 20mm, bottom: 22mm),
    footer: context {
      set text(size: 8.5pt, fill: muted)
      let letters = title.clusters()
      block(width: 100%, inset: (top: 5pt), stroke: (top: 0.4pt + rule), {
        if letters.len() > 100 { letters.slice(0, 100).join() + "…" } else { title }
        h(1fr)
        counter(page).display("1 / 1", both: true)
      })
    },
  )
  set list(marker: text(fill: accent, "•"), spacing: 0.8em, indent: 2pt, body-indent: 7pt)
  set enum(spacing: 0.8em)
  set line(stroke: 0.5pt + rule)
  show link: set text(fill: accent)
  show raw.where(block: true): block.with(width: 100%, fill: tint, inset: 8pt)

  show heading: set text(fill: accent, size: 10.5pt)
  show heading: set block(above: 16pt, below: 8pt)
  show heading.where(level: 2): set text(size: 12.5pt)
  show heading.where(level: 1): set text(size: 16pt)
  show heading.where(level: 1): it => block(
    width: 100%, above: 22pt, below: 10pt, inset: (bottom: 6pt), sticky: true,
    stroke: (bottom: 0.6pt + accent), it.body,
  )
  set outline(indent: 14pt)
  set outline.entry(fill: text(fill: muted, repeat(gap: 3pt, ".")))
  // The left-to-right mark keeps the page number at the right after a name in Arabic or Hebrew.
  show outline.entry: it => link(it.element.location(), text(fill: ink, it.indented(
    none, [#it.body()\u{200E} #box(width: 1fr, it.fill) #it.page()],
  )))
  show outline.entry.where(level: 1): set block(above: 7pt)
  show outline.entry.where(level: 2): set text(size: 9.5pt)
  body
}

#let report-title(body) = block(above: 18pt, below: 12pt, sticky: true, {
  set par(leading: 0.4em)
  text(size: 24pt, weight: "bold", fill: accent, body)
})
#let byline(body) = block(below: 16pt, text(size: 12pt, fill: muted, body))

// Keeps its body on one page, unless it is taller than a page.
#let together(body) = layout(room => {
  let too-tall = measure(body, width: room.width).height > room.height
  block(width: 100%, breakable: too-tall, body)
})

// The colours of the bar and of the background, by the role of the quotation.
#let callout-colours = (
  warning: (rgb("#b3261e"), rgb("#fdf1ef")),
  note: (rgb("#7a93a8"), rgb("#f3f6f9")),
  important: (rgb("#b57900"), rgb("#fff6df")),
)
#let callout(role, body) = {
  let (bar, background) = callout-colours.at(role, default: (rule, none))
  set text(size: 10pt)
  set par(spacing: 0.75em)
  let inset = (x: 10pt, y: 8pt)
  block(spacing: 9pt, together(
    block(width: 100%, inset: inset, fill: background, stroke: (left: 2.5pt + bar), body),
  ))
}

#let caption(body) = {
  show strong: set text(fill: accent)
  text(size: 9.5pt, body)
}
#let table-caption(body) = block(above: 14pt, below: 7pt, sticky: true, caption(body))
#let figure-caption(body) = block(above: 7pt, caption(body))
#let table-note(body) = block(above: 6pt, text(size: 8.5pt, fill: muted, body))
#let picture(body) = block(body)
#let captioned(picture, caption) = block(width: 100%, spacing: 14pt, breakable: false, {
  align(center, picture)
  caption
})
#let side-by-side(first, second) = block(
  spacing: 14pt, breakable: false, grid(columns: (1fr, 1fr), gutter: 0.2in, first, second),
)

#let report-table(columns, sides, is-long, has-note, ..cells) = context {
  set text(size: 9.3pt, number-width: "tabular")
  // A long table is set closer, so that more of it shares a page.
  set par(leading: if is-long { 0.3em } else { 0.45em })
  let padding = if is-long { (top: 2.3pt, bottom: 2.7pt) } else { (y: 4pt) }
  set table.cell(breakable: false)
  show table.cell.where(y: 0): set text(weight: "bold")
  show math.equation: math.display
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  let follows-numbers(column) = column > 0 and sides.slice(column - 1, column + 1) == (right, left)
  let body = table(
    columns: columns,
    align: (column, row) => sides.at(column) + top,
    inset: (column, row) => (
      left: if follows-numbers(column) { 10pt } else { 4pt }, right: 4pt, ..padding,
    ),
    fill: (column, row) => if row == 0 { tint },
    stroke: (column, row) => (top: if row == 0 { 0.8pt + accent } else { 0.4pt + rule }),
    table.header(..cells.pos().slice(0, columns.len())),
    ..cells.pos().slice(columns.len()),
  )
  // A few rows can still be too tall for one page, with a heading and a caption above them.
  let (width, height) = if page.flipped { (9in, 5.2in) } else { (6.7in, 7.8in) }
  let breakable = is-long or measure(body, width: width).height > height
  block(
    below: if has-note { 6pt } else { 12pt },
    breakable: breakable,
    sticky: has-note and not breakable,
    stroke: (bottom: 0.8pt + accent),
    body,
  )
}
