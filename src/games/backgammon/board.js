{
  sides: ["Black", "White"],
  colours: ["#26282b", "#f7f2e6"],
  // A Position ID gives the side that is not on roll first, with a 1 bit for each checker.
  bitsOf: code => [...atob(code)].flatMap(
    byte => [0, 1, 2, 3, 4, 5, 6, 7].map(bit => byte.charCodeAt(0) >> bit & 1)),
  // With the cube, a Match ID follows it and holds the rest. Its player 1 is side 0.
  matchOf(frame) {
    if (frame.position[14] !== ":") return {roller: frame.side, dice: frame.position.slice(15).match(/\d/g) ?? []};
    const bits = this.bitsOf(frame.position.slice(15, 27));
    const field = (at, width) => bits.slice(at, at + width).reduce((sum, bit, i) => sum + (bit << i), 0);
    return {
      cube: 1 << field(0, 4), owner: [1, 0][field(4, 2)], roller: 1 - field(6, 1), crawford: field(7, 1),
      offered: field(12, 1), dice: [field(15, 3), field(18, 3)].filter(die => die),
      length: field(21, 15), score: [field(51, 15), field(36, 15)],
    };
  },
  roll(frame) {
    return this.matchOf(frame).dice.join("-");
  },
  draw(pen, now, last) {
    const match = this.matchOf(now);
    if (last && match.length && String(this.matchOf(last).score) !== String(match.score) && match.dice.length) last = null; // a new game
    const runs = this.bitsOf(now.position.slice(0, 14)).join("").split("0").map(run => run.length);
    const counts = [0, 1].map(side => {
      const own = side === match.roller ? runs.slice(25, 50) : runs.slice(0, 25);
      return [15 - own.reduce((sum, count) => sum + count), ...own];
    });
    // The centre of a side's checker number `i` on its own point; 0 is off, and 25 the bar.
    const place = (side, point, i) => {
      const stack = Math.min(i, 4), black = side ? 25 - point : point;
      if (point === 0) return [505, side ? 32 + 9 * i : 388 - 9 * i];
      if (point === 25) return [244, side ? 250 + 30 * stack : 170 - 30 * stack];
      const column = black > 12 ? black - 13 : 12 - black;
      return [28 + 36 * column + (column > 5 ? 36 : 0), black > 12 ? 42 + 31 * stack : 378 - 31 * stack];
    };
    pen.rect(0, 0, 532, match.length ? 448 : 420, "#6b4526", {rx: 8});
    for (const [x, width] of [[10, 216], [262, 216], [486, 38]]) pen.rect(x, 26, width, 368, "#ecd9b4");
    const numbered = (last ?? now).side;
    for (let point = 1; point <= 24; point++) {
      const [x] = place(0, point, 0), top = point > 12;
      pen.path(`M${x - 17} ${top ? 26 : 394}h34l-17 ${top ? 155 : -155}z`, "none", 0, {fill: point % 2 ? "#b5573a" : "#b99c6b"});
      pen.text(x, top ? 14 : 407, 14, "#f7f2e6", numbered ? 25 - point : point);
    }
    counts.forEach((points, side) => points.forEach((count, point) => {
      for (let i = 0; i < (point ? Math.min(count, 5) : count); i++) {
        const [x, y] = place(side, point, i);
        if (point) pen.disc(x, y, 15, pen.colours[side]);
        else pen.rect(x - 16, y - 4, 32, 8, pen.colours[side], {stroke: "#888", rx: 2});
      }
      if (point && count > 5) pen.text(...place(side, point, 4), 16, pen.colours[1 - side], count);
    }));
    const moved = new Map();
    for (const [, from, to] of last?.move.matchAll(/(\w+)\/(\w+)/g) ?? [])
      for (const [name, change] of [[from, -1], [to, 1]]) {
        const point = {bar: 25, off: 0}[name] ?? Number(name);
        moved.set(point, (moved.get(point) ?? 0) + change);
      }
    for (const [point, change] of moved)
      for (let i = 0; i < Math.abs(change); i++) {
        const count = counts[last.side][point];
        if (change > 0) pen.ring(...place(last.side, point, count - 1 - i), point ? 15 : 4);
        else pen.ring(...place(last.side, point, count + i), 13, {"stroke-dasharray": "4 4", "stroke-width": 2.5});
      }
    // The dice that were just played are faint, and those to be played are not.
    for (const frame of [last, now])
      (frame ? this.matchOf(frame).dice : []).forEach((die, i) => {
        const x = (frame.side ? 98 : 350) + 40 * i, opacity = frame === now ? 1 : 0.45;
        pen.rect(x - 15, 195, 30, 30, pen.colours[frame.side], {rx: 6, stroke: "#0008", opacity});
        for (const pip of ["4", "08", "048", "0268", "02468", "023568"][die - 1])
          pen.disc(x + 8 * (pip % 3 - 1), 202 + 8 * Math.floor(pip / 3), 2.8, pen.colours[1 - frame.side], {stroke: "none"});
      });
    if (match.cube && !match.crawford) {
      const x = match.offered ? 118 + 252 * match.roller : 244, y = match.offered ? 210 : [378, 42][match.owner] ?? 210;
      pen.rect(x - 15, y - 15, 30, 30, "#f2cf5b", {rx: 4, stroke: "#0008"});
      pen.text(x, y, 16, "#26282b", match.cube << match.offered);
    }
    if (!match.length) return [532, 420];
    pen.text(266, 432, 15, "#f7f2e6", `Black ${match.score[0]}, White ${match.score[1]}, in a match to ${match.length}${match.crawford ? "; Crawford game" : ""}`);
    return [532, 448];
  },
}
