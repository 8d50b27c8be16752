{
  sides: ["White", "Black"],
  colours: ["#fbf8f0", "#26282b"],
  draw(pen, now, last) {
    // Outlines in a square of 50, because a phone's fonts may lack the pieces or show them as emoji.
    const base = "M12 43v-3q0-3 4-3h18q4 0 4 3v3z";
    const pieces = {
      p: "M17 37q5-6 5-13h-3v-3h3a6 6 0 1 1 6 0h3v3h-3q0 7 5 13z",
      r: "M16 37l2-17-4-3V9h5v4h3.5V9h5v4H31V9h5v8l-4 3 2 17zM18 20h14",
      n: "M17 37q0-6 8-13-4 0-8 4-3 2-6-1-1-2 1-5l6-9 1-6 4 4q14 1 13 26zM19 17h.5",
      b: "M18 37l3-7q-10-8 4-19 14 11 4 19l3 7zM21 30h8M28 17l-3 6M25 11a2.5 2.5 0 1 1 .1 0z",
      q: "M16 37L8 16l9 9-1-14 6 12 3-15 3 15 6-12-1 14 9-9-8 21zM15 32h20",
      k: "M16 37c-12-13-2-23 9-14 11-9 21 1 9 14zM25 23v9M14 32h22M23.5 21v-8H20v-3h3.5V6h3v4H30v3h-3.5v8z",
    };
    const squares = frame => [...frame.position.split(" ")[0].replaceAll("/", "").replace(/\d/g, run => ".".repeat(run))];
    const before = squares(last ?? now);
    squares(now).forEach((piece, i) => {
      const file = i % 8, rank = 8 - (i >> 3), x = 16 + 50 * file, y = 50 * (8 - rank);
      pen.rect(x, y, 50, 50, (file + rank) % 2 ? "#b58a5f" : "#eedcb9");
      if (piece !== before[i]) pen.rect(x, y, 50, 50, pen.mark, {opacity: 0.45, class: "last"});
      if (file === 0) pen.text(7, y + 25, 12, pen.muted, rank);
      if (rank === 1) pen.text(x + 25, 409, 12, pen.muted, "abcdefgh"[file]);
      if (piece === ".") return;
      const black = piece >= "a", outline = pieces[piece.toLowerCase()] + base;
      const transform = `translate(${x} ${y})`;
      if (black) pen.path(outline, "#000", 2.6, {transform});
      pen.path(outline, black ? "#9a9a9a" : "#000", black ? 0.7 : 1.4, {fill: pen.colours[Number(black)], transform});
    });
    return [416, 418];
  },
}
