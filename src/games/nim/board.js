{
  colours: ["#0a64a0", "#c8501e"],
  draw(pen, now, last, first) {
    const read = frame => frame.position.split(" ")[0].split("-").map(Number);
    const heaps = read(now), before = read(last ?? now), start = read(first);
    const across = Math.min(Math.max(...start, 8), 20);
    let y = 20;
    heaps.forEach((count, heap) => {
      pen.text(42, y, 14, pen.muted, `heap ${heap + 1}: ${count}`);
      for (let i = 0; i < start[heap]; i++) {
        const place = [104 + 32 * (i % across), y + 30 * Math.floor(i / across)];
        if (i < count) pen.disc(...place, 13, "#b9834a");
        else if (i < before[heap]) pen.ring(...place, 11, {stroke: pen.colours[last.side], "stroke-dasharray": "4 3", "stroke-width": 3});
        else pen.disc(...place, 2, "#c9c6bc", {stroke: "none"});
      }
      y += 10 + 30 * Math.max(Math.ceil(start[heap] / across), 1);
    });
    return [90 + 32 * across, y - 20];
  },
}
