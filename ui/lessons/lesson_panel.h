#pragma once

#include "ui/lessons/lesson.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QListWidget;
class QScrollArea;
class QToolButton;

namespace odescope {

class FileActions;
class PaneArea;
class Session;

/// Lists the lessons, and plays one: it sets the window up for each step, and checks the step's claim as the runs
/// train.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    enum class ClaimState { None, Pending, Holds, Fails };

    LessonPanel(Session& session, PaneArea& panes, FileActions& files);

    void open(const QString& path);
    /// One step on or back; past its end, a built-in lesson leads to the next.
    void turn(int steps);
    /// Asks for a few words and a file, and adds the present state to the lesson in that file.
    void saveStep();

    bool isOpen() const { return lesson_.has_value(); }
    QString title() const { return lesson_ ? lesson_->title : QString(); }
    int stepIndex() const { return index_; }
    int stepCount() const { return lesson_ ? count(lesson_->steps) : 0; }
    /// Final only once the runs rest and the latest weights have been judged.
    ClaimState claimState() const { return judging_ || stale_ ? ClaimState::Pending : state_; }
    QString claimText() const;

signals:
    void started();

private:
    /// `step` counts from the end if it is negative.
    void load(const QString& path, int step);
    void enter(const Lesson& lesson, int index);
    void showList();
    void showStep();
    void judgeSoon();
    void judgeClaim();
    void showVerdict();

    Session& session_;
    PaneArea& panes_;
    FileActions& files_;
    std::vector<LessonTitle> builtIn_;
    std::optional<Lesson> lesson_;
    QString path_;
    int index_ = 0;
    int generation_ = 0;
    bool judging_ = false;
    bool stale_ = false;
    ClaimState state_ = ClaimState::None;
    QString evidence_;
    QTimer judgeTimer_;
    std::stop_source stopJudging_;

    QListWidget* list_;
    QWidget* page_;
    QToolButton* heading_;
    QScrollArea* scroller_;
    QLabel* text_;
    QLabel* claim_;
    QLabel* position_;
};

} // namespace odescope
