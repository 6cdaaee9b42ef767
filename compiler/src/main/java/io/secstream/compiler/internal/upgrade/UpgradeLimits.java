package io.secstream.compiler.internal.upgrade;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.plan.Tier;
import java.util.List;
import java.util.Optional;

/** The changes that no upgrade can make. */
final class UpgradeLimits {
  private UpgradeLimits() {}

  /** Throws {@link InvalidAppException} for one of them. */
  static void require(Plan running, Plan next) {
    String app = "app '" + running.app() + "'";
    boolean newContracts = next.generation() != running.generation();
    if (running.stagesIn(Tier.TRUSTED).size() > 1
        && (newContracts || !trustedStagesOf(running).equals(trustedStagesOf(next)))) {
      throw new InvalidAppException(
          app,
          "it re-encrypts rows, so what its devices and those vertices send cannot change; submit this version under another name");
    }
    if (newContracts && running.plaintext() && !running.tables().isEmpty()) {
      throw new InvalidAppException(
          app,
          "with encryption off, an app that has tables cannot change what is sent; submit this version under another name");
    }
    for (TablePlan before : running.tables()) {
      for (TablePlan table : next.tables()) {
        if (table.name().equals(before.name()) && !rowsOf(table).equals(rowsOf(before))) {
          throw new InvalidAppException(
              "table '" + table.name() + "'",
              "its fields change, so its published rows may not fit; give it another name");
        }
      }
    }
  }

  private static List<String> trustedStagesOf(Plan plan) {
    return plan.stagesIn(Tier.TRUSTED).stream().map(Stage::name).toList();
  }

  private static List<Object> rowsOf(TablePlan table) {
    return List.of(
        table.contract().fields(), Optional.ofNullable(table.timeField()), table.uniqueFields());
  }
}
