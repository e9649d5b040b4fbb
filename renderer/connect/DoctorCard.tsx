import { CircleCheck, CircleX, Stethoscope, TriangleAlert } from 'lucide-react';
import { doctor } from '../../core/api/setup.ts';
import { Button } from '../kit/Button.tsx';
import { Card } from '../kit/display.tsx';
import { useAct } from '../kit/toast.tsx';
import { useConnectText } from './strings.ts';

const STYLES = {
  pass: { Icon: CircleCheck, tone: 'green', rank: 2 },
  warn: { Icon: TriangleAlert, tone: 'amber', rank: 1 },
  fail: { Icon: CircleX, tone: 'red', rank: 0 },
};

export function DoctorCard() {
  const text = useConnectText();
  const { data, isPending, mutate } = useAct(doctor);
  const checks = data?.checks.toSorted((a, b) => STYLES[a.result].rank - STYLES[b.result].rank);
  const button = (
    <Button small icon={Stethoscope} disabled={isPending} onClick={() => mutate({})}>
      {isPending ? text.checking : text.runChecks}
    </Button>
  );
  return (
    <Card title={text.doctor} lead={text.doctorLead} action={button}>
      {checks && (
        <ul className="checklist">
          {checks.map(({ id, title, result, detail, fix }) => {
            const { Icon, tone } = STYLES[result];
            return (
              <li key={id} data-tone={tone}>
                <Icon
                  className="tone-text"
                  role="img"
                  aria-hidden={false}
                  aria-label={text.results[result]}
                />
                <div>
                  {title}
                  <small>{detail}</small>
                  {fix && <small className="tone-text">{fix}</small>}
                </div>
              </li>
            );
          })}
        </ul>
      )}
    </Card>
  );
}
