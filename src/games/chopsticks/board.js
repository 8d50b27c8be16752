{
  colours: ["#0a64a0", "#c8501e"],
  draw(pen, now, last) {
    const hands = [...now.position.matchAll(/(\d) - (\d)/g)].map(found => found.slice(1).map(Number));
    // The players face each other, so Player 2's left hand is on the right.
    const place = (side, hand) => [hand === side ? 100 : 300, side ? 62 : 268];
    hands.forEach((pair, side) => pair.forEach((fingers, hand) => {
      const [x, y] = place(side, hand), colour = fingers ? pen.colours[side] : "#b5b2a8";
      const transform = `translate(${x} ${y}) rotate(${180 * side}) scale(${hand ? 1 : -1} 1)`;
      [62, 70, 64, 52].forEach((length, i) =>
        pen.path(`M${18 * i - 27} 0V${i < fingers ? -length : -24}`, colour, 15, {transform}));
      pen.path("M-28 18l-16-20", colour, 15, {transform});
      pen.rect(-34.5, -20, 69, 56, colour, {rx: 14, transform});
      pen.text(x, y + (side ? -8 : 8), 28, "#fff", fingers);
      pen.text(x, side ? 10 : 320, 15, pen.muted, hand ? "right" : "left");
    }));
    if (last) {
      const [own, other] = [...last.move].map(letter => Number(letter === "r"));
      const [from] = place(last.side, own), [to, y] = place(1 - last.side, other);
      const reach = last.side ? 20 : -20;
      pen.path(`M${from} ${165 - reach}L${to} ${165 + reach}`, pen.mark, 4);
      pen.disc(to, 165 + reach, 6, pen.mark, {stroke: "none"});
      pen.rect(to - 60, y - (last.side ? 82 : 42), 120, 124, "none", {stroke: pen.mark, "stroke-width": 3, rx: 16, class: "last"});
    }
    return [400, 330];
  },
}
