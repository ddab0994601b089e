import {
  BarController,
  BarElement,
  CategoryScale,
  Chart as ChartJs,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import type { ReactNode } from 'react';
import { Chart } from 'react-chartjs-2';
import { themeColor, useTheme } from '../theme.ts';

ChartJs.register(BarController, BarElement, LineController, LineElement, PointElement);
ChartJs.register(CategoryScale, LinearScale, Legend, Tooltip);
ChartJs.defaults.font.family = 'Inter, system-ui, sans-serif';

export interface Series {
  label: string;
  /** A colour of the theme. */
  color: string;
  values: Map<string, number>;
  isLine?: boolean;
}

interface Props {
  days: string[];
  series: Series[];
  format(value: number): string;
}

const dayName = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' }).format;

export function DayChart({ days, series, format }: Props): ReactNode {
  const theme = useTheme();
  const color = themeColor('muted');
  const datasets = series.map(({ label, color, values, isLine }) => ({
    type: isLine ? ('line' as const) : ('bar' as const),
    label,
    stack: isLine ? label : 'bars',
    data: days.map((day) => values.get(day) ?? 0),
    backgroundColor: themeColor(color),
    borderColor: themeColor(color),
    borderRadius: 3,
    maxBarThickness: 40,
  }));
  return (
    <Chart<'bar' | 'line'>
      key={theme}
      type="bar"
      role="img"
      aria-label={`${series.map(({ label }) => label).join(', ')}, by day in UTC`}
      data={{ labels: days.map((day) => dayName(new Date(day))), datasets }}
      options={{
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: 'index', intersect: false },
        scales: {
          x: {
            stacked: true,
            grid: { display: false },
            ticks: { color, maxRotation: 0, sampleSize: 4, maxTicksLimit: 8 },
          },
          y: {
            stacked: true,
            border: { display: false },
            grid: { color: themeColor('border') },
            ticks: { color, maxTicksLimit: 6, callback: (value) => format(Number(value)) },
          },
        },
        plugins: {
          legend: { position: 'bottom', labels: { color, usePointStyle: true, boxHeight: 7 } },
          tooltip: { callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${format(Number(raw))}` } },
        },
      }}
    />
  );
}
