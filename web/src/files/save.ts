// The form that saves the tensor on show. It offers only what can be written, and asks before it changes a value.
import type { DType } from 'tensorlane';
import { byId } from '../ui/dom.js';
import { formatBytes, formatCount, formatCountOf, formatList } from '../ui/format.js';
import { setChoices, valueOf } from '../ui/forms.js';
import { tasksAt } from './tasks.js';
import type { Details } from './worker/calls.js';
import type { Job } from './worker/pieces.js';
import type { Changes, SaveRequest } from './worker/writing.js';

interface Subject extends Details {
  name: string;
  write: (request: SaveRequest, job: Job) => Promise<{ file?: Blob; changes: Changes | undefined }>;
}

let lastUrl = '';

function download(file: Blob, name: string): void {
  // Nothing tells when a download has ended, so its URL lives until the next.
  URL.revokeObjectURL(lastUrl);
  lastUrl = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href: lastUrl, download: name }).click();
}

const warningOf = ({ count, total, first: { index, before, after } }: Changes, dtype: DType) =>
  `Not saved yet: as ${dtype}, ${formatCount(count)} of ${formatCountOf(total, 'value')} would change. ` +
  `At ${formatList(index)}, ${before} would become ${after}.`;

/** What a format does not keep, the values aside. */
function lossesIn(format: string, { dtype, choices, hasSteps }: Subject): string {
  return [
    !choices[format].includes(dtype) && `This tensor cannot be saved as ${dtype} in a ${format} file.`,
    format === '.tfrecord' && 'A .tfrecord file holds a flat list, so the shape is not saved.',
    hasSteps && 'The steps are joined into one list.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function savePanel() {
  const [panel, form, button, note] = [
    byId('saving'),
    byId('save', HTMLFormElement),
    byId('save-button'),
    byId('save-note'),
  ];
  const tasks = tasksAt(byId('save-error'));
  let subject: Subject;
  let hasWarned = false;

  function tell(text: string, isWarning = false): void {
    hasWarned = isWarning;
    note.textContent = text;
    note.classList.toggle('warning', isWarning);
    button.textContent = isWarning ? 'Save anyway' : 'Save';
  }

  /** Keeps a dtype if the format has it, and else takes the one that is likeliest to hold the values. */
  function offerDTypes(wanted: DType): void {
    const format = valueOf(form, 'format');
    const dtypes = subject.choices[format];
    const preferred: DType[] = [wanted, subject.dtype, subject.dtype.includes('float') ? 'float32' : 'int64'];
    setChoices(form, 'dtype', dtypes, preferred.find((dtype) => dtypes.includes(dtype)) ?? dtypes[0]);
    tell(lossesIn(format, subject));
  }

  let chosenDType: DType;
  form.addEventListener('change', ({ target }) => {
    tasks.stop();
    if ((target as HTMLSelectElement).name === 'dtype') chosenDType = valueOf(form, 'dtype') as DType;
    offerDTypes(chosenDType);
  });

  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const [format, dtype] = [valueOf(form, 'format'), valueOf(form, 'dtype') as DType];
    const request = { format, dtype, acceptsChanges: hasWarned };
    if (!hasWarned) tell(lossesIn(format, subject));
    tasks.run('Saving', async (job) => {
      const { file, changes } = await subject.write(request, job);
      if (!file) return changes && tell(warningOf(changes, dtype), true);
      const name = (subject.name || 'tensor') + format;
      download(file, name);
      const outcome = changes ? `${formatCountOf(changes.count, 'value')} changed` : 'every value unchanged';
      tell(`Saved ${name} (${formatBytes(file.size)}), with ${outcome}. ${lossesIn(format, subject)}`);
    });
  });

  return {
    panel,
    stop: tasks.stop,
    /** Starts from the tensor's own dtype, in the format that was last chosen if that can hold it. */
    offer(next: Subject): void {
      subject = next;
      chosenDType = next.dtype;
      const formats = Object.keys(next.choices);
      panel.hidden = false;
      form.hidden = formats.length === 0;
      if (form.hidden) return tell('This tensor is too large for this page to save.');
      const exact = [valueOf(form, 'format'), ...formats].find((format) =>
        next.choices[format]?.includes(next.dtype),
      );
      setChoices(form, 'format', formats, exact ?? formats[0]);
      offerDTypes(chosenDType);
    },
  };
}
