{
  colours: ["#0a64a0", "#c8501e"],
  draw(pen, now, last) {
    const [cells, markers] = now.position.split(" "), size = markers.length / 3 - 1;
    // Places are in half steps across and rows down. A marker has the step that leads along its line.
    const stones = [], heads = [[size + 2, 0, -1, 1], [size + 4, 0, -1, 1]];
    for (let row = 1; row <= size + 1; row++) {
      const left = row > size ? 1 : size - row, count = row > size ? size : row + 1;
      heads.push([left, row, 2, 0]);
      for (let i = 1; i <= count; i++) stones.push([left + 2 * i, row]);
      if (row !== size) heads.push([left + 2 * count + 2, row, -1, row > size ? -1 : 1]);
    }
    for (let i = 0; i < size; i++) heads.push([4 + 2 * i, size + 2, -1, -1]);
    const place = (x, y) => [22 + 30 * x, 22 + 52 * y];
    heads.forEach(([x, y, across, down], i) => {
      let steps = 0;
      while (stones.some(([a, b]) => a === x + across * (steps + 1) && b === y + down * (steps + 1))) steps++;
      const colour = pen.colours[markers[i] - 1], [left, top] = place(x, y);
      pen.path(`M${left} ${top}L${place(x + across * steps, y + down * steps)}`, colour ?? "#c9c6bc", colour ? 4 : 2);
      pen.path(`M${left} ${top - 11}l11 11-11 11-11-11z`, colour ?? pen.muted, 2, {fill: colour ?? "#fff"});
    });
    stones.forEach((stone, i) => {
      const colour = pen.colours[cells[i] - 1], letter = String.fromCharCode(65 + i);
      pen.disc(...place(...stone), 19, colour ?? "#fff");
      pen.text(...place(...stone), 17, colour ? "#fff" : pen.ink, letter);
      if (last?.move === letter) pen.ring(...place(...stone), 23);
    });
    return [44 + 30 * Math.max(...heads.map(([x]) => x)), 44 + 52 * (size + 2)];
  },
}
