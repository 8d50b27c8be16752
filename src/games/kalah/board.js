{
  colours: ["#0a64a0", "#c8501e"],
  draw(pen, now, last) {
    const seeds = (x, y, count, stretch) => {
      for (let i = 0; i < count; i++) { // as in a sunflower
        const radius = Math.sqrt(i + 0.4) * Math.min(6.5, 21 / Math.sqrt(count));
        pen.disc(x + radius * Math.cos(2.4 * i), y + stretch * radius * Math.sin(2.4 * i), 4.2, "#f7ecd2");
      }
    };
    pen.rect(0, 24, 520, 192, "#d2a468", {rx: 30});
    now.position.split(" ")[0].split("/").forEach((row, side) => {
      const counts = row.split("-").map(Number), store = side ? 38 : 482;
      const edge = {stroke: pen.colours[side], "stroke-width": 3};
      pen.rect(store - 28, 62, 56, 116, "#7a5028", {rx: 28, ...edge});
      seeds(store, 120, counts[6], 2.2);
      pen.text(store, side ? 46 : 195, 22, pen.ink, counts[6]);
      counts.slice(0, 6).forEach((count, pit) => {
        const x = 102.5 + 63 * (side ? 5 - pit : pit), y = side ? 87 : 153;
        pen.disc(x, y, 27, "#7a5028", edge);
        seeds(x, y, count, 1);
        pen.text(x, side ? 43 : 198, 19, pen.ink, count);
        pen.text(x, side ? 11 : 229, 14, pen.muted, `pit ${pit + 1}`);
        if (last?.side === side && last.move === String(pit + 1)) pen.ring(x, y, 28, {"stroke-width": 7});
      });
    });
    return [520, 240];
  },
}
