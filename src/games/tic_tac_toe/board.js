{
  sides: ["X", "O"],
  colours: ["#0a64a0", "#c8501e"],
  draw(pen, now, last) {
    [...now.position.replaceAll("/", "").slice(0, 9)].forEach((cell, i) => {
      const x = 50 + 100 * (i % 3), y = 50 + 100 * Math.floor(i / 3);
      if (last?.move === String(i + 1))
        pen.rect(x - 44, y - 44, 88, 88, pen.mark, {opacity: 0.22, rx: 6, class: "last"});
      if (cell === "x") pen.path(`M${x - 26} ${y - 26}l52 52m0-52l-52 52`, pen.colours[0], 10);
      else if (cell === "o") pen.disc(x, y, 28, "none", {stroke: pen.colours[1], "stroke-width": 10});
      else pen.text(x, y, 16, pen.muted, i + 1);
    });
    pen.path("M100 4v292M200 4v292M4 100h292M4 200h292", pen.ink, 4);
    return [300, 300];
  },
}
