/** Enlarges the board within its pane, and keeps the last action in sight. */
export class Zoom {
  #pane;
  #button;

  constructor(pane, button) {
    this.#pane = pane;
    this.#button = button;
    pane.addEventListener("dblclick", (event) => this.toggle(event));
    pane.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && event.buttons === 1) {
        pane.scrollBy(-event.movementX, -event.movementY);
      }
    });
  }

  /** Zoom in or out: around the place of a pointer event, or else around the last action. */
  toggle(pointer) {
    const pane = this.#pane;
    const board = pane.firstElementChild;
    const at = pointer ? new DOMPoint(pointer.clientX, pointer.clientY) : centre(board);
    const onBoard = at.matrixTransform(board.getScreenCTM().inverse());
    const zoomed = pane.classList.toggle("hv-zoomed");
    this.#button.setAttribute("aria-pressed", zoomed);
    this.#centreOn(onBoard.matrixTransform(board.getScreenCTM()));
    if (!pointer) this.follow();
  }

  follow() {
    const mark = this.#pane.querySelector('[data-mark="last"]');
    if (mark) this.reveal([mark]);
  }

  /** If none of these elements is in sight, scroll to the nearest. */
  reveal(elements) {
    const pane = this.#pane;
    if (!pane.classList.contains("hv-zoomed") || !elements.length) return;
    const [places, middle] = [[...elements].map(centre), centre(pane)];
    const inSight = ({ x, y }) =>
      Math.abs(x - middle.x) < pane.clientWidth * 0.35 &&
      Math.abs(y - middle.y) < pane.clientHeight * 0.35;
    const distance = ({ x, y }) => Math.hypot(x - middle.x, y - middle.y);
    if (!places.some(inSight)) this.#centreOn(places.sort((a, b) => distance(a) - distance(b))[0]);
  }

  #centreOn(point) {
    const middle = centre(this.#pane);
    this.#pane.scrollBy(point.x - middle.x, point.y - middle.y);
  }
}

function centre(element) {
  const box = element.getBoundingClientRect();
  return new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
}
