// A hundred balls, each an instance, fall and bounce for n ticks; count the bounces.
let bounces = 0;

class Ball {
  constructor(height) {
    this.height = height;
    this.speed = 0;
  }

  bounce() {
    this.speed = 0 - this.speed;
    this.height = 0 - this.height;
    bounces++;
  }

  fall() {
    this.speed -= 0.015625;
    this.height += this.speed;
    if (this.height < 0) this.bounce();
  }
}

function bench(n) {
  const balls = Array.from({ length: 100 }, (_, i) => new Ball(i + 0.5));
  bounces = 0;
  for (let tick = 0; tick < n; tick++) {
    for (let i = 0; i < 100; i++) balls[i].fall();
  }
  return bounces;
}
