/* Opening, saving, quitting and the editor: all that could lose someone's work. */
#ifndef CLEXPLORE_SHELL_DOCUMENTS_H
#define CLEXPLORE_SHELL_DOCUMENTS_H

#include "ui/shell/pane.h"

/* The first asks about unsaved edits. The second does not, and takes over `experiment`. */
void documents_open(struct shell *shell, const char *what);
void documents_adopt(struct shell *shell, struct experiment *experiment);
/* Goes to the launches of the shell's capture, which has just been loaded. */
void documents_show_capture(struct shell *shell);
/* The first takes the user's own editor, if one is set. A bundled kernel is copied first. */
void documents_edit(struct shell *shell, struct place place);
void documents_edit_in_place(struct shell *shell, struct place place);

/* Keys. Their context is the shell. */
loop_callback documents_save, documents_save_as, documents_quit;

#endif
