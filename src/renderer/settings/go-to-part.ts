/** Shows the part of Settings whose heading has this id. The keyboard carries on from there. */
export function goToPart(id: string): void {
  const heading = document.getElementById(id);
  if (!heading) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  heading.closest('section')?.scrollIntoView();
}
