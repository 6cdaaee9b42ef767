package io.secstream.protocol.internal.plan;

import java.util.List;

/**
 * One definition of a query or vertex, from the version of the plan that brought it. It keeps its
 * state for as long as later versions carry it over.
 *
 * @param name of its operators in this plan. A query that only finishes its windows has {@link
 *     #leavingName}
 * @param result the name that its rows are given under
 * @param feeds the cloud operators that it reads
 * @param windows the starts of the windows that it gives
 * @param panes those whose readings these windows need
 * @param catchesUp whether it also takes such readings as came before its version
 * @param firstRevision above any that an earlier definition may have given for the same rows
 */
public record Life(
    String name,
    String result,
    int born,
    List<String> feeds,
    Span windows,
    Span panes,
    boolean catchesUp,
    int firstRevision) {

  public Life {
    feeds = List.copyOf(feeds);
  }

  /** That of a node of an app's first plan. */
  public static Life first(String name, List<String> feeds) {
    return new Life(name, name, Lineage.FIRST_VERSION, feeds, Span.ALL, Span.ALL, false, 0);
  }

  /** What its state is stored under. */
  public String id() {
    return idOf(result, born);
  }

  public static String idOf(String result, int born) {
    return born == Lineage.FIRST_VERSION ? result : result + "@" + born;
  }

  /** No user can give a node this name. */
  public String leavingName() {
    return result + "@" + born;
  }

  /** Whether it reads the log again when this version takes over. */
  public boolean catchesUpIn(Lineage lineage) {
    return catchesUp && born == lineage.version();
  }

  /** The same life as another plan runs it. */
  public Life as(String newName, List<String> newFeeds) {
    return new Life(newName, result, born, newFeeds, windows, panes, catchesUp, firstRevision);
  }

  public Life endingAt(long windowStartMillis, long paneMillis) {
    return new Life(
        leavingName(),
        result,
        born,
        feeds,
        windows.until(windowStartMillis),
        panes.until(paneMillis),
        catchesUp,
        firstRevision);
  }
}
