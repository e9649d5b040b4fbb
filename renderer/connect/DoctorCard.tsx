import { CircleCheck, CircleX, Stethoscope, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { doctor } from '../../core/api/setup.ts';
import { Button } from '../kit/Button.tsx';
import { Card } from '../kit/display.tsx';
import { Failure } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { FixButton } from './FixButton.tsx';
import { useConnectText } from './strings.ts';

const STYLES = {
  pass: { Icon: CircleCheck, tone: 'green', rank: 2 },
  warn: { Icon: TriangleAlert, tone: 'amber', rank: 1 },
  fail: { Icon: CircleX, tone: 'red', rank: 0 },
};

export function DoctorCard() {
  const text = useConnectText();
  const [isAsked, setAsked] = useState(false);
  // Once shown, the results follow each change to the set-up.
  const { data, error, isFetching, refetch } = useRoute(doctor, isAsked ? {} : null, { topic: 'setup' });
  const checks = data?.checks.toSorted((a, b) => STYLES[a.result].rank - STYLES[b.result].rank);
  const button = (
    <Button
      small
      icon={Stethoscope}
      disabled={isFetching}
      onClick={() => (isAsked ? refetch() : setAsked(true))}
    >
      {isFetching ? text.checking : text.runChecks}
    </Button>
  );
  return (
    <Card title={text.doctor} lead={text.doctorLead} action={button}>
      {error && <Failure error={error} onRetry={refetch} />}
      {checks && !error && (
        <ul className="checklist">
          {checks.map(({ id, title, result, detail, fix, repair }) => {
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
                <FixButton subject={title} repair={repair} />
              </li>
            );
          })}
        </ul>
      )}
    </Card>
  );
}
