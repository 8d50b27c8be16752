{
  colours: ["#0a64a0", "#c8501e"],
  draw(pen, now, last, first) {
    const number = parseInt(now.position), taken = Number(last?.move ?? 0);
    const start = parseInt(first.position), unit = 380 / Math.max(start, 1);
    pen.text(200, 55, 76, pen.ink, number);
    pen.rect(10, 110, 380, 30, "#e3e1da");
    pen.rect(10, 110, number * unit, 30, "#b9834a");
    if (last) {
      const root = Math.sqrt(taken);
      pen.rect(10 + number * unit, 110, Math.max(taken * unit, 1), 30, pen.colours[last.side], {class: "last"});
      pen.text(200, 168, 20, pen.colours[last.side], `${number + taken} - ${root} \u00d7 ${root} = ${number}`);
    }
    return [400, 190];
  },
}
