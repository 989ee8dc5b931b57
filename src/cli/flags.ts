/** The options schema as flags. */
import { type Command, Option } from 'commander';
import { OPTION_LIST, type OptionEntry } from '../config/options.js';

/** Commander would take `--no-click <selector>` for the negation of `--click`. Only a flag with no value is one. */
function optionOf(flag: string, description?: string): Option {
  const option = new Option(flag, description);
  option.negate &&= !option.required;
  return option;
}

export function addFlags(command: Command, isWanted: (entry: OptionEntry) => boolean = () => true): Command {
  for (const { flag, help, shown, choices, repeatable, group } of OPTION_LIST.filter(isWanted)) {
    const notes = [choices?.join(', '), shown && `default: ${shown}`, repeatable && 'repeatable'].filter(Boolean);
    const option = optionOf(flag, notes.length ? `${help} (${notes.join('; ')})` : help).helpGroup(`${group}:`);
    if (repeatable) option.argParser((value: string, earlier: string[] = []) => [...earlier, value]);
    command.addOption(option);
  }
  return command;
}

/** The crawl options that were typed, by their keys in the schema. */
export function typedOptions(command: Command): Record<string, unknown> {
  const entries = OPTION_LIST.flatMap(({ key, flag }) => {
    const name = optionOf(flag).attributeName();
    return command.getOptionValueSource(name) === 'cli' ? [[key, command.getOptionValue(name)]] : [];
  });
  return Object.fromEntries(entries);
}

export function flagOf(key: string): string {
  const entry = OPTION_LIST.find((each) => each.key === key);
  return entry ? (new Option(entry.flag).long ?? key) : key === 'seeds' ? 'the URL' : key;
}
