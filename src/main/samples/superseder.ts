/**
 * Part of a query in which a submission is `own`: the correction that has taken its place, as JSON, or null.
 * A correction takes the place of all before it in its line, once it has a job and unless that job fails.
 */
export const SUPERSEDER = `(WITH RECURSIVE later AS (
    SELECT seq, id, service, job_id, correction FROM submissions WHERE follows = own.id
    UNION ALL SELECT next.seq, next.id, next.service, next.job_id, next.correction
    FROM later JOIN submissions AS next ON next.follows = later.id)
  SELECT json_object('submissionId', id, 'jobId', job_id, 'reason', correction) FROM later
  WHERE correction IS NOT NULL AND job_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM jobs
    WHERE jobs.service = later.service AND jobs.id = later.job_id AND jobs.status IN ('failure', 'marked_in_error'))
  ORDER BY seq DESC LIMIT 1)`;
