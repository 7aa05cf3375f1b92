// The investigation or the record that a screenshot was taken for, so that erasing an order finds them all.
export default `
alter table screenshots add subject text;
update screenshots set subject = workflow_id from investigations
where screenshots.id = substring(verification->>'screenshot_url' from '[^/]+$');
`;
