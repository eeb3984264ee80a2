import { useEffect, useEffectEvent, useState } from 'react';

/** The value as it was at the last tick, for figures that change faster than anyone reads. */
export function useSampled<T>(value: T, intervalMs: number): T {
  const [sample, setSample] = useState(value);
  const take = useEffectEvent(() => setSample(value));
  useEffect(() => {
    const timer = setInterval(() => take(), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return sample;
}
