package io.secstream.testkit.differential;

import io.secstream.schema.Field;

/** The types of SQL. In H2 a time is its milliseconds since 1970. */
enum Kind {
  NUMBER("NUMERIC(80, 12)"),
  TEXT("VARCHAR"),
  BOOLEAN("BOOLEAN"),
  TIME("BIGINT");

  final String inH2;

  Kind(String inH2) {
    this.inH2 = inH2;
  }

  static Kind of(Field field) {
    return switch (field.type()) {
      case INT, DECIMAL -> NUMBER;
      case STRING, ENUM, COMPOSITE -> TEXT;
      case BOOLEAN -> BOOLEAN;
      case TIMESTAMP -> TIME;
    };
  }
}
