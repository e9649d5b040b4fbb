import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import { EXPORT_FORMATS, type ExportFormat, exportSession } from '../../core/api/panel.ts';
import { ApiError, codeOf } from '../../core/errors.ts';
import { explainWrite } from '../../core/wording/backup.ts';
import { writeNamedFile } from '../../host/write-file.ts';
import { explainUnreachable, hub } from '../hub.ts';
import { type JsonOption, printStream } from '../output.ts';

interface ExportOptions extends JsonOption {
  format?: ExportFormat;
  output?: string;
}

export function define(command: Command): void {
  command
    .description('Prints a whole chat, or writes it to a file.')
    .argument('<token>', 'the full token of the chat')
    .addOption(
      new Option('-f, --format <format>', 'md, unless the output file ends in .json').choices(EXPORT_FORMATS),
    )
    .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
    .option('-o, --output <file>', 'write to this file, replacing it once the new one is whole')
    .action(async (token: string, { format, json, output }: ExportOptions) => {
      if (output && !existsSync(dirname(output)))
        throw new ApiError(409, 'no_folder', {
          en: `Cannot write ${output}: its folder does not exist. Nothing was changed.`,
          zh: `无法写入 ${output}：所在的文件夹不存在。没有做任何改动。`,
        });
      const chosen = format ?? (json || /\.json$/i.test(output ?? '') ? 'json' : 'md');
      const exported = await hub.open(exportSession, { token, format: chosen }).catch(explainUnreachable);
      const written = output ? writeNamedFile(output, exported) : printStream(exported);
      await written.catch((error: unknown) => {
        // A reader such as `head` has had enough.
        if (codeOf(error) !== 'EPIPE') throw output ? explainWrite(output, error) : error;
      });
    });
}
