/** Apart from the schema, which hooks and `pith -c` start too fast to load. */
export const LEARNING_DEFAULTS = {
  enabled: true,
  thresholds: false,
  placement: true,
  redundancy: false,
  deduplication: true,
  recent_edits: false,
  markers: false,
};
