package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.window.Window;
import java.util.LinkedHashSet;
import java.util.Set;

/** How the windows of a query's steps relate to the slices that feed them. */
record QueryWindows(Query query) {
  /** The windows of a step that a slice takes part in. */
  Set<Window> of(Rel step, Slice slice) {
    Set<Window> windows = new LinkedHashSet<>();
    if (step instanceof Rel.Groups groups) {
      if (groups.gather() == slice.gather) {
        windows.addAll(query.windowing(step).windowsOf(slice.startMillis));
      }
    } else if (step instanceof Rel.Rewindow rewindow) {
      of(rewindow.input(), slice)
          .forEach(inner -> windows.addAll(rewindow.windows().windowsOf(boundOf(inner, rewindow))));
    } else if (step instanceof Rel.Join join) {
      windows.addAll(of(join.left().rows(), slice));
      windows.addAll(of(join.right().rows(), slice));
    } else {
      windows.addAll(of(((Rel.Unary) step).input(), slice));
    }
    return windows;
  }

  static long boundOf(Window inner, Rel.Rewindow rewindow) {
    return rewindow.bound() == Rel.WINDOW_START ? inner.startMillis() : inner.endMillis();
  }

  /** No window that a reading from this time on can open starts before the result. */
  long earliestStartMillis(Rel step, long timeMillis) {
    if (step instanceof Rel.Rewindow rewindow) {
      return rewindow
          .windows()
          .earliestOpenStartMillis(earliestStartMillis(rewindow.input(), timeMillis));
    } else if (step instanceof Rel.Join join) {
      return Math.min(
          earliestStartMillis(join.left().rows(), timeMillis),
          earliestStartMillis(join.right().rows(), timeMillis));
    }
    return step instanceof Rel.Unary unary
        ? earliestStartMillis(unary.input(), timeMillis)
        : query.windowing(step).earliestOpenStartMillis(timeMillis);
  }
}
