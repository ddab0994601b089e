/** Apart from the schema, which hooks and `pith -c` start too fast to load. */
export const LEARNING_DEFAULTS = {
  enabled: true,
  thresholds: true,
  placement: true,
  redundancy: true,
  deduplication: true,
  recent_edits: true,
  markers: true,
};
