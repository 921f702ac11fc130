export interface Pager {
  /** Shows the place that was reached. */
  show: (place: string) => void;
  allow: (previous: boolean, next: boolean) => void;
}

/** Runs a form that has a field for a place to go to, and buttons to step back and on. */
export function pagerOf(
  form: HTMLFormElement,
  go: (typed: string) => void,
  step: (by: number) => void,
): Pager {
  const field = form.elements.namedItem('place') as HTMLInputElement;
  const buttons = ['previous', 'next'].map((name) => form.elements.namedItem(name) as HTMLButtonElement);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    go(field.value);
  });
  for (const [index, button] of buttons.entries()) {
    button.addEventListener(
      'click',
      () => button.getAttribute('aria-disabled') === 'true' || step(index ? 1 : -1),
    );
  }
  return {
    show: (place) => (field.value = place),
    // Not `disabled`, which would drop the focus at either end.
    allow: (...allowed) =>
      buttons.forEach((button, index) => button.setAttribute('aria-disabled', String(!allowed[index]))),
  };
}
