/** The inputs of a form, made from the options schema. */
import { type ChangeEvent, type KeyboardEventHandler, type ReactNode, useEffect, useRef, useState } from 'react';
import type { RemoteOption } from '../../../workspace/remote-options.js';
import type { FormSchema } from '../../api/options.js';
import { type Action, type ApiError, useApi } from '../api.js';
import { sentence } from '../format.js';
import { reworded } from '../labels.js';
import { Problem } from '../parts/notes.js';
import { GIVEN, isSwitch, labelOf, type Values } from './values.js';

export interface Editing {
  readonly values: Values;
  readonly errors: Readonly<Record<string, string>>;
  set(key: string, value: string): void;
}

/** The frame shows no view until it has been loaded. */
export const useFormSchema = (): FormSchema => useApi<FormSchema>('/options').data as FormSchema;

/** A field's error goes once the field has been edited. */
export function useEditing(values: Values, set: Editing['set'], { error }: Action): Editing {
  const [edited, setEdited] = useState<{ error?: ApiError; keys: readonly string[] }>({ keys: [] });
  const keys = edited.error === error ? edited.keys : [];
  return {
    values,
    errors: Object.fromEntries(Object.entries(error?.fields ?? {}).filter(([key]) => !keys.includes(key))),
    set(key, value): void {
      setEdited({ error, keys: [...keys, key] });
      set(key, value);
    },
  };
}

interface FieldProps {
  readonly option: Omit<RemoteOption, 'key'> & { readonly key: string };
  readonly editing: Editing;
  readonly label?: string;
  /** Shown while the field is empty. */
  readonly example?: string;
  readonly isRequired?: boolean;
  readonly onKeyDown?: KeyboardEventHandler<HTMLTextAreaElement>;
}

export function Field({
  option: given,
  editing: { values, errors, set },
  label,
  example,
  isRequired,
  onKeyDown,
}: FieldProps): ReactNode {
  const option = given as RemoteOption;
  const { key, help, shown, choices, repeatable } = option;
  const value = values[key] ?? '';
  const common = { id: key, required: isRequired, 'aria-invalid': key in errors, 'aria-describedby': `${key}-help` };
  const typed = {
    ...common,
    value,
    onChange: ({ target }: ChangeEvent<{ value: string }>): void => set(key, target.value),
  };
  const free = {
    ...typed,
    placeholder: example ?? shown ?? (option.flag.endsWith('<duration>') ? 'such as 30m' : undefined),
    spellCheck: false,
    autoComplete: 'off',
  };
  const input = isSwitch(option) ? (
    <input
      {...common}
      type="checkbox"
      checked={value === GIVEN}
      onChange={({ target }) => set(key, target.checked ? GIVEN : '')}
    />
  ) : choices ? (
    <select {...typed}>
      <option value="">{shown ?? 'off'}</option>
      {choices.map((choice) => choice !== shown && <option key={choice}>{choice}</option>)}
    </select>
  ) : repeatable ? (
    <textarea {...free} onKeyDown={onKeyDown} rows={Math.min(8, value.split('\n').length)} />
  ) : (
    <input {...free} />
  );
  return (
    <div className={isSwitch(option) ? 'field switch' : 'field'}>
      <label htmlFor={key}>{label ?? labelOf(option)}</label>
      {input}
      <small id={`${key}-help`} className={key in errors ? 'wrong' : 'faint'}>
        {sentence(
          reworded(
            errors[key] ??
              `${help.replace(/; also DOWSER\w+/, '')}${repeatable && key !== 'seeds' ? '; one a line' : ''}`,
          ),
        )}
      </small>
    </div>
  );
}

export function Fields({ options, editing }: { options: readonly RemoteOption[]; editing: Editing }): ReactNode {
  return (
    <div className="fields">
      {options
        .toSorted((a, b) => Number(isSwitch(a)) - Number(isSwitch(b)))
        .map((option) => (
          <Field key={option.key} {...{ option, editing }} />
        ))}
    </div>
  );
}

interface FormProps {
  readonly id?: string;
  readonly action: Action;
  /** The options that have a field, and so can show their own error. */
  readonly keys: readonly string[];
  readonly editing: Editing;
  submit(): Promise<unknown>;
  readonly children: ReactNode;
}

/** After a refusal, the fields at fault are unfolded, and the first gets the focus. */
export function Form({ id, action: { run, error }, keys, editing, submit, children }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const faults = Object.keys(error?.fields ?? {});
  const left = Object.keys(editing.errors).length;
  const isShownInFields = faults.length > 0 && faults.every((key) => keys.includes(key));
  useEffect(() => {
    const wrong = [...(form.current?.querySelectorAll<HTMLElement>('[aria-invalid=true]') ?? [])];
    for (const fold of form.current?.querySelectorAll('details:has([aria-invalid=true])') ?? [])
      fold.setAttribute('open', '');
    wrong[0]?.focus();
  }, [error]);
  return (
    <form
      ref={form}
      id={id}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        run(submit);
      }}
    >
      {!isShownInFields && <Problem error={error} />}
      {isShownInFields && left > 1 && <Problem error={{ message: `${left} fields need correcting.` }} />}
      {children}
    </form>
  );
}
