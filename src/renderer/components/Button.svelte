<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import type { Icon } from './appearance';

  type Props = HTMLButtonAttributes & {
    variant?: 'primary' | 'plain' | 'quiet' | 'danger';
    icon?: Icon;
    /**
     * Whether each of several quick clicks counts, as for Undo. By default they do only on an icon-only
     * button, such as Next page.
     */
    repeats?: boolean;
  };
  const { variant = 'plain', icon: ButtonIcon, children, repeats, onclick, ...rest }: Props = $props();

  /** A double-click's second half would ask again for what is done, or press the button that took its place. */
  const press: Props['onclick'] = (event) => {
    if (event.detail > 1 && !(repeats ?? !children)) event.preventDefault();
    else onclick?.(event);
  };
</script>

<button
  type="button"
  class={[variant, { 'icon-only': !children }]}
  title={children ? undefined : rest['aria-label']}
  onclick={press}
  {...rest}
>
  {#if ButtonIcon}<ButtonIcon size={15} aria-hidden="true" />{/if}
  {@render children?.()}
</button>

<style>
  button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
    max-width: 100%;
    min-height: var(--control-height);
    padding: 3px 12px;
    border: 1px solid var(--control-line);
    border-radius: var(--radius);
    background: var(--surface);
    font-weight: 500;
    text-align: center;
  }
  button:hover:enabled {
    background: var(--sunken);
  }
  .primary {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
  }
  .primary:hover:enabled {
    background: var(--accent-hover);
  }
  .quiet {
    padding-inline: 8px;
    border-color: transparent;
    background: none;
    color: var(--accent);
    white-space: nowrap;
  }
  .danger {
    border-color: var(--error);
    color: var(--error);
  }
  .icon-only {
    width: var(--control-height);
    padding: 0;
  }
  button:disabled {
    color: var(--muted);
    cursor: default;
  }
  button:disabled:not(.quiet) {
    border-color: var(--line);
    background: var(--sunken);
  }
</style>
