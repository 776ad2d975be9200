"""What the `courselib homework` commands do. Nothing here is public, or needed by a student.

The modules here keep the course folder. Beside them are five jobs: `lms` files a download and
writes the upload, `grading` runs submissions, `gradebook` keeps the two spreadsheets, `report`
shows how the class did, and `papers` writes exams, quizzes and answer keys.
"""
