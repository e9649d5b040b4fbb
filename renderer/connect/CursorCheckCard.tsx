import { lazy } from 'react';
import { readCursorCheck, switchCursorCheck } from '../../core/api/cursor-check.ts';
import { Button } from '../kit/Button.tsx';
import { Card } from '../kit/display.tsx';
import { Boundary } from '../kit/loading.tsx';
import { defineText } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';

const Steps = lazy(() => import('./CursorCheckSteps.tsx'));

const useText = defineText({
  en: {
    title: 'Try it with your Cursor',
    lead: 'Six steps, about ten minutes. Each is ticked when the hub sees it happen.',
    start: 'Start the check',
    close: 'Close the check',
  },
  zh: {
    title: '用你的 Cursor 试一试',
    lead: '六个步骤，大约十分钟。Hub 每看到一步发生，就会打上勾。',
    start: '开始检查',
    close: '关闭检查',
  },
});

export function CursorCheckCard() {
  const text = useText();
  const check = useRoute(readCursorCheck, {}, { topic: 'cursor-check' }).data?.check;
  const button = (
    <Button small onClick={() => act(switchCursorCheck, { on: !check })}>
      {check ? text.close : text.start}
    </Button>
  );
  return (
    <Card title={text.title} lead={text.lead} action={button}>
      {check && (
        <Boundary>
          <Steps {...check} />
        </Boundary>
      )}
    </Card>
  );
}
