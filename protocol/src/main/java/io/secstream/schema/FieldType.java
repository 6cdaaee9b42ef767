package io.secstream.schema;

/** The kinds of value that a field can hold. Later releases may add more. */
public enum FieldType {
  INT,
  DECIMAL,
  STRING,
  BOOLEAN,
  /** An instant, kept to the millisecond. */
  TIMESTAMP,
  ENUM,
  /** Text that is made of typed parts. */
  COMPOSITE
}
