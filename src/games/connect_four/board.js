{
  sides: ["Red", "Yellow"],
  colours: ["#d6382e", "#f4c430"],
  draw(pen, now, last) {
    const rows = now.position.split(" ")[0].split("/");
    pen.rect(0, 0, 430, 370, "#1d58a8", {rx: 14});
    for (let column = 0; column < 7; column++) {
      const x = 35 + 60 * column;
      rows.forEach((row, i) => pen.disc(x, 35 + 60 * i, 24, pen.colours["xo".indexOf(row[column])] ?? "#fff"));
      pen.text(x, 385, 17, pen.muted, column + 1);
      if (last?.move === String(column + 1))
        pen.ring(x, 35 + 60 * rows.findIndex(row => row[column] !== "."), 12, {stroke: pen.ink});
    }
    return [430, 398];
  },
}
