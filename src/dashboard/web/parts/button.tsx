import type { ReactNode } from 'react';

interface ButtonProps {
  readonly isBusy?: boolean;
  /** It keeps the keyboard's focus all the same. */
  readonly isDisabled?: boolean;
  readonly look?: 'danger';
  onPress(): void;
  readonly children: ReactNode;
}

/** A double click presses it once: by the second click it may stand for another action. */
export function Button({ isBusy, isDisabled, look, onPress, children }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={look ? `button ${look}` : 'button'}
      aria-busy={isBusy}
      aria-disabled={isDisabled}
      onClick={({ detail: clicks }) => clicks < 2 && !isDisabled && onPress()}
    >
      {children}
    </button>
  );
}
