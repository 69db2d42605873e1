/** Questions, each with a passage that answers it and none of the others. `REFERENCE` is measured on these. */
export const PAIRS: [question: string, passage: string][] = [
  [
    'How many days of paid leave do new employees get?',
    'Handbook > Time off\nStaff earn 20 days of paid holiday in their first year, and one more for each year of service. Unused days expire at the end of March.',
  ],
  [
    'Who has to approve a business trip abroad?',
    'Travel policy\nDomestic journeys need only a note to your manager. International travel must be approved by the head of department two weeks before any ticket is booked.',
  ],
  [
    'Why does the connection pool time out under load?',
    'Database > Troubleshooting\nA transaction that is left open keeps its connection. When all of them are taken, further requests queue for 30 seconds and then fail with a timeout.',
  ],
  [
    'How do I roll back a bad deployment?',
    'Runbook > Releases\nEvery release keeps the previous image. If errors rise after you deploy, run the undo command with the last good revision and watch the health checks.',
  ],
  [
    'I forgot my password and my account is locked',
    'Help > Signing in\nAfter five wrong attempts an account is locked for an hour. Choose the reset link on the login page, and we will email you a code to set a new password.',
  ],
  [
    'Can customers get their money back after cancelling?',
    'Terms > Subscriptions\nA yearly plan that is cancelled within 14 days is refunded in full. After that the service runs to the end of the period, and nothing is paid back.',
  ],
  [
    'Exercise lowers blood pressure in older adults.',
    'Walking and hypertension\nIn a trial of 240 people over 65, thirty minutes of brisk walking a day reduced systolic pressure by 6 mmHg against controls after twelve weeks.',
  ],
  [
    'What makes bacteria resistant to antibiotics?',
    'Plasmid transfer in hospital strains\nIsolates carried genes for enzymes that break down penicillins. The genes spread between species on plasmids, most quickly on wards where the drugs were used heavily.',
  ],
  [
    'When was the lighthouse on the northern cape built?',
    'History of the harbour\nAfter two wrecks in one winter, the town raised a stone tower on the cape in 1874. Its lamp burned oil until 1931, and the last keeper left in 1968.',
  ],
  [
    'Which instrument did the composer play as a child?',
    'Early life\nBorn to a family of weavers, she took up the violin at six and led the school orchestra at eleven. She wrote her first quartet before entering the conservatory.',
  ],
  [
    'What is the largest file that I can upload?',
    'API reference > Limits\nA single request may carry up to 100 MB. Send bigger objects in parts of at least 5 MB each; the whole may not exceed 5 GB.',
  ],
  [
    'The printer shows a paper jam but the tray is empty',
    'Office equipment\nDust on the feed sensor can raise a false jam warning. Switch the printer off, open the rear cover and wipe the rollers with a dry cloth.',
  ],
  [
    'How much did revenue grow last quarter?',
    'Results for the third quarter\nSales rose 12% to 48 million, led by renewals in Europe. Operating costs were flat, and the board left its forecast for the year unchanged.',
  ],
  [
    'How long are audit logs kept?',
    'Security > Records\nAdministrative actions are written to an audit log that nobody can edit. Entries stay searchable for 90 days, and are archived for seven years.',
  ],
  [
    'Why do glaciers move faster in summer?',
    'Ice dynamics\nMeltwater drains through crevasses to the bed, where it lifts the ice and lessens friction. Sliding peaks early in the warm season, before channels form to carry the water off.',
  ],
  [
    'At what temperature should fresh fish be stored?',
    'Kitchen hygiene\nKeep raw seafood on ice between 0 and 2 degrees, on the lowest shelf and apart from cooked food. Throw away whatever is not served within two days.',
  ],
];
