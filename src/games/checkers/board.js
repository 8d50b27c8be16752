{
  sides: ["Black", "White"],
  colours: ["#26282b", "#f7f2e6"],
  draw(pen, now, last) {
    const place = square => {
      const row = (square - 1) >> 2;
      return [25 + 50 * (2 * ((square - 1) % 4) + 1 - row % 2), 25 + 50 * row];
    };
    pen.rect(0, 0, 400, 400, "#ecd9b4");
    for (let square = 1; square <= 32; square++) {
      const [x, y] = place(square);
      pen.rect(x - 25, y - 25, 50, 50, "#a87a4f");
      pen.text(x - 18, y - 19, 9, "#fff", square);
    }
    const route = last?.move.split(/[-x]/).map(place) ?? [];
    if (last) pen.path(`M${route.join("L")}`, pen.mark, 6);
    for (const [, colour, list] of now.position.matchAll(/:([BW])([^:]*)/g))
      for (const [, king, square] of list.matchAll(/(K?)(\d+)/g)) {
        const [x, y] = place(square);
        pen.disc(x, y, 18, pen.colours["BW".indexOf(colour)]);
        if (king) pen.path(`M${x - 9} ${y + 7}l-2-13 7 6 4-9 4 9 7-6-2 13z`, "#7a5800", 1, {fill: "#f4c430"});
        else pen.disc(x, y, 11, "none", {stroke: "#8888", "stroke-width": 1.5});
      }
    if (last) pen.ring(...route.at(-1), 20);
    return [400, 400];
  },
}
