{
  sides: ["Black", "White"],
  colours: ["#1c1d1f", "#fbfaf5"],
  draw(pen, now, last) {
    const rows = now.position.split(" ")[0].split("/"), size = rows.length;
    const letters = "ABCDEFGHJKLMNOPQRST", place = i => 48 + 40 * i, far = place(size - 1);
    const edge = size < 13 ? 2 : 3, middle = (size - 1) / 2, lettering = size > 13 ? 19 : 14;
    const stars = size < 7 ? [] : [edge, size - 1 - edge, ...size % 2 && size > 13 ? [middle] : []];
    pen.rect(0, 0, far + 30, far + 30, "#e0b86c", {rx: 6});
    rows.forEach((row, i) => {
      pen.path(`M48 ${place(i)}H${far}M${place(i)} 48V${far}`, "#4a3714", 1.4);
      pen.text(place(i), 14, lettering, "#4a3714", letters[i]);
      pen.text(14, place(i), lettering, "#4a3714", size - i);
    });
    rows.forEach((row, y) => [...row].forEach((stone, x) => {
      const side = "XO".indexOf(stone);
      if (side >= 0) pen.disc(place(x), place(y), 19, pen.colours[side]);
      else if (stars.includes(x) && stars.includes(y) || x === middle && y === middle)
        pen.disc(place(x), place(y), 4, "#4a3714");
      if (last?.move === letters[x] + (size - y))
        pen.ring(place(x), place(y), 10, {stroke: side < 0 ? pen.mark : pen.colours[1 - side]});
    }));
    return [far + 30, far + 30];
  },
}
