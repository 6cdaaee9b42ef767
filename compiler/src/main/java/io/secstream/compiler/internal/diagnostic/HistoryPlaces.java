package io.secstream.compiler.internal.diagnostic;

/** Names an app's settings for history at the start of a message; by default, without a file. */
public interface HistoryPlaces {
  HistoryPlaces NO_FILE = new HistoryPlaces() {};

  default String ofEntry(String name) {
    return "the history of '" + name + "'";
  }

  default String ofIndex(String sheet, String field) {
    return "field '" + sheet + "." + field + "'";
  }
}
