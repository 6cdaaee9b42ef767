package io.secstream.protocol.internal.window;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/**
 * How a query cuts time. Readings are gathered in slices, which never overlap, and a window is made
 * of whole slices. Only hopping windows have more than one.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Windows.class, name = "tumbling"),
  @JsonSubTypes.Type(value = HoppingWindows.class, name = "hopping"),
  @JsonSubTypes.Type(value = CalendarWindows.class, name = "calendar"),
  @JsonSubTypes.Type(value = EndlessWindow.class, name = "endless")
})
public sealed interface Windowing permits Windows, HoppingWindows, CalendarWindows, EndlessWindow {
  Window sliceOf(long epochMillis);

  /** The windows that hold this time, earliest first. */
  default List<Window> windowsOf(long epochMillis) {
    return List.of(sliceOf(epochMillis));
  }

  /** When the first window that holds this time closes. */
  default long firstEndMillis(long epochMillis) {
    return sliceOf(epochMillis).endMillis();
  }

  /** No window that ends after this time starts before the result. */
  default long earliestOpenStartMillis(long epochMillis) {
    return sliceOf(epochMillis).startMillis();
  }

  /** No window that starts at or before this time ends after the result. */
  default long latestEndMillis(long epochMillis) {
    return sliceOf(epochMillis).endMillis();
  }

  /** The first start of a window at or after this time. */
  default long nextStartMillis(long epochMillis) {
    return sliceOf(epochMillis - 1).endMillis();
  }

  /** Tumbling windows among whose boundaries are all of these. The pane is chosen for them. */
  Windows grid();
}
