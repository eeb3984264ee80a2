// The headers under which lists of people keep their names and addresses.
import { EMAIL } from './invitations.ts';

/** `person` is a word such as "Member", which heads the names only where nothing better does. */
export type ColumnRole = 'full' | 'name' | 'first' | 'middle' | 'last' | 'person' | 'email';

const WORDS: Readonly<Record<ColumnRole, string>> = {
  full: `full name, full names, display name, complete name, first and last name, name and surname,
    vollständiger Name, Vor- und Nachname, Anzeigename, nom complet, nom et prénom, prénom et nom,
    nom prénom, prénom nom, nombre completo, nombre y apellidos, nombre y apellido, nome completo,
    nome e cognome, cognome e nome, nominativo, volledige naam, fullständigt namn, fulde navn,
    fullt navn, imię i nazwisko, nazwisko i imię, jméno a příjmení, celé jméno, teljes név,
    nume complet, nume și prenume, ad soyad, adı soyadı, nama lengkap, họ và tên, họ tên, ФИО, ПІБ,
    полное имя, ονοματεπώνυμο, שם מלא, الاسم الكامل, 姓名, 氏名, 성명`,
  name: `name, names, your name, Namen, nom, noms, nombre, nombres, nome, nomes, naam, namen, namn,
    navn, nafn, nimi, nazwa, imię, jméno, meno, név, nume, ime, isim, ad, adı, nama, имя, ім'я, име,
    όνομα, שם, الاسم, اسم, नाम, 名前, お名前, 名字, 이름`,
  first: `first name, first names, first, fname, given name, given names, forename, forenames,
    Vorname, prénom, prénoms, primeiro nome, voornaam, förnamn, fornavn, etunimi, keresztnév,
    prenume, křestní jméno`,
  middle: 'middle name, middle names, tussenvoegsel, отчество',
  last: `last name, last, lname, surname, family name, Nachname, Familienname, nom de famille,
    apellido, apellidos, cognome, sobrenome, apelido, achternaam, efternamn, efternavn, etternavn,
    sukunimi, nazwisko, příjmení, priezvisko, vezetéknév, prezime, soyad, soyadı, фамилия, прізвище,
    επώνυμο, επίθετο`,
  person: `invitee, invitees, member, members, participant, participants, voter, voters, person,
    people, attendee, attendees, employee, employees, contact, student, students, who, company,
    companies, firm, firms, organisation, organisations, organization, organizations, Mitglied,
    Mitglieder, Teilnehmer, Firma, membre, membres, miembro, miembros, socio, socios, participante,
    participantes, deelnemer, deelnemers`,
  email: `email, emails, mail, email address, email addresses, mail address, primary email,
    E-Mail-Adresse, Mailadresse, adresse e-mail, adresse mail, courriel, mél, correo,
    correo electrónico, indirizzo email, posta elettronica, e-mailadres, adres e-mail, e-post,
    e-posta, sähköposti, почта, эл. почта, электронная почта, メール, メールアドレス, 邮箱, 电子邮件, 이메일`,
};

/** Headers that people are also called. */
const ALSO_NAMES = /^(nimi|ime|nama|meno|ad|adi|isim|nome|first|last|mel|mail)$/;

function keyOf(header: string): string {
  return header
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\([^()]*\)/g, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

const ROLES = new Map(
  Object.entries(WORDS).flatMap(([role, words]) =>
    words.split(',').map((word) => [keyOf(word), role as ColumnRole] as const),
  ),
);

export function roleOf(header: string): ColumnRole | undefined {
  const key = keyOf(header);
  // As in "Member name" and "Name of participant".
  const [, before, after] = /^(?:(.+)names?|nameof(?:the)?(.+))$/.exec(key) ?? [];
  return ROLES.get(key) ?? (ROLES.get(before ?? after ?? '') === 'person' ? 'person' : undefined);
}

/** Whether it is a header that could not be somebody's name. */
export function isSurelyHeader(text: string): boolean {
  return roleOf(text) !== undefined && !ALSO_NAMES.test(keyOf(text));
}

/** The columns that together hold each name, in its order, unless the headers leave that open. */
export function nameColumns(headers: ReadonlyMap<number, string>): number[] | undefined {
  const headed = (role: ColumnRole): number[] =>
    [...headers].filter(([, text]) => roleOf(text) === role).map(([column]) => column);
  const [name, first, last] = [headed('name'), headed('first'), headed('last')];
  // "Name" is the surname beside "Vorname", and "Nombre" is the first name beside "Apellidos".
  const readings = [
    [headed('full')],
    [first, last],
    [first, name],
    [name, last],
    [name],
    ...(first.length + last.length > 0 && headers.size <= 2 ? [[[...first, ...last]]] : []),
    ...(first.length + last.length === 0 ? [[headed('person')]] : []),
  ];
  const parts = readings.find((reading) => reading.every((columns) => columns.length > 0));
  if (!parts || parts.some((columns) => columns.length > 1)) return undefined;
  return parts.length > 1 ? parts.flat().toSpliced(1, 0, ...headed('middle')) : parts.flat();
}

/** Of several cells. One word that may be part of a name, as in "Last, James", is not enough. */
export function isHeaderRow(cells: readonly string[]): boolean {
  if (cells.length < 2 || cells.some((cell) => EMAIL.test(cell))) return false;
  const known = cells.filter(roleOf);
  return (
    known.length > 1 ||
    known.some((cell) => isSurelyHeader(cell) && (roleOf(cell) !== 'person' || /name/i.test(cell)))
  );
}
