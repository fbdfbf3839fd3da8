package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Reference;
import java.util.List;

/** Cuts from CREATE and ALTER TABLE the clauses that the source read and ignored, but that the target would act on. */
final class IgnoredClauses {
    private static final int FIRST_WITH_CHECK = 80016;

    private IgnoredClauses() {}

    static void cut(StatementDraft draft) {
        if (draft.sourceVersion >= Reference.FIRST_INLINE) {
            return;
        }
        boolean checks = draft.sourceVersion < FIRST_WITH_CHECK;
        List<Element> elements = draft.elements();
        for (Element element : elements) {
            if (element.definesColumn()) {
                draft.text.cutAttribute(element, "REFERENCES");
                if (checks) {
                    draft.text.cutAttribute(element, "CHECK");
                }
            }
        }
        draft.text.cutElements(
                draft.statement.name(),
                elements.stream()
                        .filter(element -> checks && element.addedConstraint().equals("CHECK"))
                        .toList());
    }
}
